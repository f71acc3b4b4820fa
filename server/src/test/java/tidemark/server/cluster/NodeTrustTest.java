package tidemark.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;
import tidemark.api.access.Endpoint;
import tidemark.api.http.AccessCheck;
import tidemark.api.http.HttpServer;
import tidemark.api.http.RequestSummary;
import tidemark.api.node.NodeRoutes;
import tidemark.cluster.transport.LocalServices;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.RemoteServices;
import tidemark.cluster.transport.SharedSecret;
import tidemark.core.access.Credential;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;
import tidemark.core.memory.MemoryBudget;

class NodeTrustTest {
    private static final URI FIRST = URI.create("http://127.0.0.1:1");
    private static final URI SECOND = URI.create("http://127.0.0.1:2");

    private final TestClock clock = new TestClock();
    private final NodeTrust ours = trust("ours");
    private final NodeTrust callee = trust("ours");

    @Test
    void aTokenIsGoodForOneSecretOneAddressOneRunAndAFewMinutes() {
        String token = ours.tokenFor(FIRST, callee::challenge);

        assertThat(token).doesNotContain("ours");
        assertThat(callee.accepts(trust("theirs").tokenFor(FIRST, callee::challenge), FIRST))
                .isFalse();
        assertThat(callee.accepts(token, SECOND)).isFalse();
        assertThat(trust("ours").accepts(token, FIRST)).isFalse();
        assertThat(callee.accepts("", FIRST)).isFalse();
        clock.pass(Duration.ofMinutes(4));
        assertThat(callee.accepts(token, FIRST)).isTrue();
        clock.pass(Duration.ofMinutes(1));
        assertThat(callee.accepts(token, FIRST)).isFalse();
    }

    @Test
    void aReceiptAnswersOnlyOneCall() {
        String first = ours.tokenFor(FIRST, callee::challenge);
        String second = ours.tokenFor(FIRST, callee::challenge);

        assertThat(ours.afterReceipt(FIRST, first, callee.receiptFor(first))).isPresent();
        assertThat(ours.afterReceipt(FIRST, second, callee.receiptFor(first))).isEmpty();
        assertThat(ours.afterReceipt(FIRST, first, new byte[0])).isEmpty();
    }

    @Test
    void nodesWhoseClocksDifferNeedOneRequestForACallExceptAfterARestart() throws IOException {
        TestClock fastClock = new TestClock();
        fastClock.pass(Duration.ofHours(8));
        NodeTrust caller = new SharedSecret(new Secret("ours"), fastClock);
        List<Integer> statuses = new CopyOnWriteArrayList<>();
        AtomicInteger port = new AtomicInteger();
        for (int run = 0; run < 2; run++) {
            NodeTrust started = trust("ours");
            AccessCheck gate = new AccessCheck(
                    Credentials.NONE, token -> started.accepts(token, Endpoint.LOOPBACK.url("http", port.get())));
            try (HttpServer server = serve(port.get(), gate, started, exchange -> statuses.add(exchange.status()));
                    HttpClient http = HttpClient.newHttpClient()) {
                port.set(server.port());
                for (int minute = 0; minute < 10; minute++) {
                    assertThat(call(http, caller, server)).isEqualTo(7);
                    clock.pass(Duration.ofMinutes(1));
                    fastClock.pass(Duration.ofMinutes(1));
                }
            }
        }

        // Beside the calls, there is a challenge for each run, and the refusal of the first run's challenge.
        assertThat(statuses).hasSize(20 + 2 + 1).containsOnlyOnce(403);
    }

    @Test
    void withoutASecretOnlyANodeWithoutCredentialsTakesCalls() {
        Credentials some =
                new Credentials(ImmutableList.of(new Credential(Credential.Scheme.BASIC, "admin", new Secret("pw"))));
        NodeTrust open = NodeTrust.of(Optional.empty(), Credentials.NONE, clock);

        assertThat(open.accepts(open.tokenFor(FIRST, open::challenge), FIRST)).isTrue();
        assertThat(NodeTrust.of(Optional.empty(), some, clock).accepts(open.tokenFor(FIRST, open::challenge), FIRST))
                .isFalse();
    }

    @Test
    void anAnswerFromAServerWithoutTheSecretIsNotBelieved() throws IOException {
        NodeTrust theirs = trust("theirs");
        try (HttpServer server = serve(0, new AccessCheck(Credentials.NONE, token -> true), theirs, exchange -> {});
                HttpClient http = HttpClient.newHttpClient()) {
            assertThat(call(http, theirs, server)).isEqualTo(7);
            assertThatThrownBy(() -> call(http, ours, server)).hasMessageContaining("lacks the cluster secret");
        }
    }

    private static HttpServer serve(int port, AccessCheck gate, NodeTrust trust, Consumer<RequestSummary> observer)
            throws IOException {
        LocalServices services = new LocalServices();
        services.offer(IntSupplier.class, () -> 7);
        return new HttpServer(
                Endpoint.LOOPBACK,
                port,
                gate,
                new NodeRoutes(services, trust).routes(),
                observer,
                new MemoryBudget(1 << 28));
    }

    private static int call(HttpClient http, NodeTrust trust, HttpServer server) {
        return new RemoteServices(http, trust, new MemoryBudget(0), Endpoint.LOOPBACK.url("http", server.port()))
                .get(IntSupplier.class)
                .getAsInt();
    }

    private NodeTrust trust(String secret) {
        return new SharedSecret(new Secret(secret), clock);
    }

    private static final class TestClock extends Ticker {
        private final AtomicLong nanos = new AtomicLong();

        void pass(Duration time) {
            nanos.addAndGet(time.toNanos());
        }

        @Override
        public long read() {
            return nanos.get();
        }
    }
}
