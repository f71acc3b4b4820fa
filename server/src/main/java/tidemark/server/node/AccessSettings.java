package tidemark.server.node;

import java.net.http.HttpClient;
import java.util.Optional;
import tidemark.api.access.Endpoint;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

/** Who can reach a node, and what they must show. There is no way to be both reachable from outside and open. */
public record AccessSettings(Endpoint endpoint, Credentials credentials, Optional<Secret> clusterSecret) {
    public static final AccessSettings LOCAL =
            new AccessSettings(Endpoint.LOOPBACK, Credentials.NONE, Optional.empty());

    public AccessSettings {
        if (!endpoint.address().isLoopbackAddress() && !credentials.areRequired()) {
            throw new IllegalArgumentException("listening on "
                    + endpoint.address().getHostAddress()
                    + " needs credentials: set TIDEMARK_USER and TIDEMARK_PASSWORD, or TIDEMARK_API_KEY");
        }
    }

    /** For calls to the nodes of this cluster, whose certificates it trusts. */
    public HttpClient.Builder httpClient() {
        HttpClient.Builder client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        endpoint.tls().ifPresent(client::sslContext);
        return client;
    }
}
