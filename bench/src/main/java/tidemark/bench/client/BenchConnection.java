package tidemark.bench.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** One keep-alive HTTP connection, for one thread. It uses blocking I/O, which costs the client the least CPU. */
public final class BenchConnection implements AutoCloseable {
    private static final Timeout TIMEOUT = Timeout.ofMinutes(2);
    private static final ContentType JSON = ContentType.create("application/json");
    private static final ContentType NDJSON = ContentType.create("application/x-ndjson");

    private final HttpHost host;
    private final String basePath;
    private final Optional<String> authorization;
    private final HttpRequester requester;

    BenchConnection(HttpHost host, String basePath, Optional<String> authorization, SSLContext tls) {
        this.host = host;
        this.basePath = basePath;
        this.authorization = authorization;
        this.requester = RequesterBootstrap.bootstrap()
                // The default interceptors would add "Expect: 100-continue", and so a round trip, to every write.
                .setHttpProcessor(HttpProcessorBuilder.create()
                        .addAll(new RequestContent(), new RequestTargetHost())
                        .build())
                .setSocketConfig(SocketConfig.custom().setSoTimeout(TIMEOUT).build())
                .setSslContext(tls)
                .create();
    }

    public Response call(String method, String path, String body) {
        return call(method, path, body.getBytes(UTF_8));
    }

    public Response call(String method, String path, byte[] body) {
        ClassicHttpRequest request = new BasicClassicHttpRequest(method, host, basePath + path);
        authorization.ifPresent(value -> request.setHeader(HttpHeaders.AUTHORIZATION, value));
        if (body.length > 0) {
            request.setEntity(new ByteArrayEntity(body, path.endsWith("/_bulk") ? NDJSON : JSON));
        }
        try {
            return requester.execute(
                    host,
                    request,
                    TIMEOUT,
                    HttpCoreContext.create(),
                    response -> new Response(
                            response.getCode(),
                            response.getEntity() == null
                                    ? new byte[0]
                                    : EntityUtils.toByteArray(response.getEntity())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (HttpException e) {
            throw new WrongAnswer("the answer is not HTTP: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        requester.close(CloseMode.GRACEFUL);
    }
}
