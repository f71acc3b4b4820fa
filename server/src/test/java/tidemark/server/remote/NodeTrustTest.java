package tidemark.server.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import tidemark.api.access.Credential;
import tidemark.api.access.Credentials;
import tidemark.api.access.Endpoint;
import tidemark.api.access.Secret;
import tidemark.api.http.Gate;
import tidemark.api.http.HttpServer;
import tidemark.core.memory.MemoryBudget;

class NodeTrustTest {
    private static final URI FIRST = URI.create("http://127.0.0.1:1");
    private static final URI SECOND = URI.create("http://127.0.0.1:2");
    private static final InstantSource NOW = InstantSource.fixed(Instant.parse("2030-01-01T00:00:00Z"));

    private final NodeTrust ours = trust("ours", Duration.ZERO);

    @Test
    void aTokenIsGoodForOneSecretOneAddressAndAFewMinutes() {
        String token = ours.tokenFor(FIRST);

        assertThat(token).doesNotContain("ours");
        assertThat(trust("ours", Duration.ofMinutes(4)).accepts(token, FIRST)).isTrue();
        assertThat(trust("ours", Duration.ofMinutes(6)).accepts(token, FIRST)).isFalse();
        assertThat(trust("ours", Duration.ofMinutes(-6)).accepts(token, FIRST)).isFalse();
        assertThat(trust("theirs", Duration.ZERO).accepts(token, FIRST)).isFalse();
        assertThat(ours.accepts(token, SECOND)).isFalse();
        assertThat(ours.accepts("", FIRST)).isFalse();
    }

    @Test
    void withoutASecretOnlyANodeWithoutCredentialsTakesCalls() {
        Credentials some =
                new Credentials(ImmutableList.of(new Credential(Credential.Scheme.BASIC, "admin", new Secret("pw"))));
        NodeTrust open = NodeTrust.of(Optional.empty(), Credentials.NONE, NOW);

        assertThat(open.accepts(open.tokenFor(FIRST), FIRST)).isTrue();
        assertThat(NodeTrust.of(Optional.empty(), some, NOW).accepts(open.tokenFor(FIRST), FIRST))
                .isFalse();
    }

    @Test
    void anAnswerFromAServerWithoutTheSecretIsNotBelieved() throws IOException {
        LocalServices services = new LocalServices();
        services.offer(IntSupplier.class, () -> 7);
        NodeTrust theirs = trust("theirs", Duration.ZERO);
        Gate wideOpen = new Gate(Credentials.NONE, token -> true);
        try (HttpServer server = new HttpServer(
                        Endpoint.LOOPBACK,
                        0,
                        wideOpen,
                        List.of(services.route(theirs)),
                        exchange -> {},
                        new MemoryBudget(1 << 28));
                HttpClient http = HttpClient.newHttpClient()) {
            URI url = Endpoint.LOOPBACK.url("http", server.port());
            MemoryBudget memory = new MemoryBudget(0);

            assertThat(new RemoteServices(http, theirs, memory, url)
                            .get(IntSupplier.class)
                            .getAsInt())
                    .isEqualTo(7);
            assertThatThrownBy(new RemoteServices(http, ours, memory, url).get(IntSupplier.class)::getAsInt)
                    .hasMessageContaining("lacks the cluster secret");
        }
    }

    private static NodeTrust trust(String secret, Duration clockAhead) {
        return new SharedSecret(new Secret(secret), InstantSource.offset(NOW, clockAhead));
    }
}
