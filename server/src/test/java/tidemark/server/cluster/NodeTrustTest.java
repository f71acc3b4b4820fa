package tidemark.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Ticker;
import com.google.common.collect.ImmutableList;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import tidemark.cluster.transport.NodeTrust;
import tidemark.cluster.transport.SharedSecret;
import tidemark.core.access.Credential;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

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
    void withoutASecretOnlyANodeWithoutCredentialsTakesCalls() {
        Credentials some =
                new Credentials(ImmutableList.of(new Credential(Credential.Scheme.BASIC, "admin", new Secret("pw"))));
        NodeTrust open = NodeTrust.of(Optional.empty(), Credentials.NONE, clock);

        assertThat(open.accepts(open.tokenFor(FIRST, open::challenge), FIRST)).isTrue();
        assertThat(NodeTrust.of(Optional.empty(), some, clock).accepts(open.tokenFor(FIRST, open::challenge), FIRST))
                .isFalse();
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
