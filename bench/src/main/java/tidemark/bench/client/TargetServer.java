package tidemark.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.net.URI;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.HttpHost;

/** The address and the credentials of a server to measure. */
public final class TargetServer {
    private final HttpHost host;
    private final String basePath;
    private final Optional<String> authorization;
    private final SSLContext tls;
    private final Optional<EventTopics> events;

    /** Describes a server. The URL may hold a user and a password, and the API key is in its encoded form. */
    public TargetServer(URI url, Optional<String> apiKey, SSLContext tls, Optional<EventTopics> events) {
        if (url.getHost() == null || !("http".equals(url.getScheme()) || "https".equals(url.getScheme()))) {
            throw new IllegalArgumentException(
                    "a server's URL must be like http://HOST:PORT or https://USER:PASSWORD@HOST:PORT");
        }
        Optional<String> login = Optional.ofNullable(url.getUserInfo());
        if (login.isPresent() && apiKey.isPresent()) {
            throw new IllegalArgumentException("give a server a password or an API key, not both");
        }
        this.host = new HttpHost(url.getScheme(), url.getHost(), url.getPort());
        this.basePath = CharMatcher.is('/').trimTrailingFrom(Objects.toString(url.getRawPath(), ""));
        this.authorization = login.map(pair -> "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)))
                .or(() -> apiKey.map(key -> "ApiKey " + key));
        this.tls = tls;
        this.events = events;
    }

    public Optional<EventTopics> events() {
        return events;
    }

    public BenchConnection connect() {
        return new BenchConnection(host, basePath, authorization, tls);
    }

    /** Sends one request on a connection of its own. */
    public Response call(String method, String path, String body) {
        try (BenchConnection connection = connect()) {
            return connection.call(method, path, body);
        }
    }

    /** Returns the address without the credentials. */
    @Override
    public String toString() {
        return host.toHostString() + basePath;
    }
}
