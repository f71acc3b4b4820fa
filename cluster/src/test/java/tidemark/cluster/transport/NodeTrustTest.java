package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import tidemark.cluster.transport.Handshake.Versions;
import tidemark.core.access.Credential;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

class NodeTrustTest {
    private static final URI FIRST = URI.create("http://127.0.0.1:1");
    private static final URI SECOND = URI.create("http://127.0.0.1:2");
    private static final String REFUSED = "does not accept this node";
    private static final String NOT_BELIEVED = "lacks the cluster secret";

    private final Handshake caller = side("our secret", FIRST);
    private final Handshake callee = side("our secret", FIRST);

    @Test
    void nodesProveTheSecretWithoutSendingIt() {
        byte[] answer = caller.answer(callee.challenge());
        byte[] proof = callee.accept(answer);
        caller.verify(proof);

        assertThat(new String(answer, ISO_8859_1) + new String(proof, ISO_8859_1))
                .doesNotContain("our secret");
    }

    @Test
    void aCallersProofIsGoodForOneSecretOneAddressAndOneConnection() {
        assertThatThrownBy(() -> shake(side("their secret", FIRST), callee)).hasMessageContaining(REFUSED);
        assertThatThrownBy(() -> shake(side("our secret", SECOND), callee)).hasMessageContaining(REFUSED);

        byte[] answer = caller.answer(callee.challenge());
        assertThatThrownBy(() -> side("our secret", FIRST).accept(answer)).hasMessageContaining(REFUSED);
    }

    @Test
    void aCalleeCannotPassWithAnEarlierProofOrTheCallersOwn() {
        byte[] answer = caller.answer(callee.challenge());
        byte[] earlier = callee.accept(answer);
        byte[] callersOwn = Arrays.copyOfRange(answer, answer.length - NodeTrust.PROOF_BYTES, answer.length);
        Handshake later = side("our secret", FIRST);
        assertThat(later.answer(callee.challenge())).isNotEqualTo(answer);

        assertThatThrownBy(() -> later.verify(earlier)).hasMessageContaining(NOT_BELIEVED);
        assertThatThrownBy(() -> caller.verify(callersOwn)).hasMessageContaining(NOT_BELIEVED);
        assertThatThrownBy(() -> caller.verify(new byte[0])).hasMessageContaining(NOT_BELIEVED);
    }

    @Test
    void aServerWithoutTheSecretIsNotBelieved() {
        assertThatThrownBy(() -> shake(caller, withoutSecret(Credentials.NONE, Versions.CURRENT)))
                .hasMessageContaining(NOT_BELIEVED);
    }

    @Test
    void withoutASecretOnlyANodeWithoutCredentialsTakesCalls() {
        Credentials some =
                new Credentials(ImmutableList.of(new Credential(Credential.Scheme.BASIC, "admin", new Secret("pw"))));

        shake(withoutSecret(some, Versions.CURRENT), withoutSecret(Credentials.NONE, Versions.CURRENT));
        assertThatThrownBy(() -> shake(withoutSecret(some, Versions.CURRENT), withoutSecret(some, Versions.CURRENT)))
                .hasMessageContaining(REFUSED);
    }

    @Test
    void buildsMustShareAVersion() {
        shake(speaking(1, 1), speaking(1, 2));
        shake(speaking(2, 3), speaking(1, 2));

        assertThatThrownBy(() -> shake(speaking(1, 1), speaking(2, 3)))
                .hasMessageContainingAll("this node speaks version 1", "the other speaks versions 2 to 3");
        assertThatThrownBy(() -> shake(speaking(2, 3), speaking(1, 1))).hasMessageContaining("incompatible");
    }

    private static void shake(Handshake caller, Handshake callee) {
        caller.verify(callee.accept(caller.answer(callee.challenge())));
    }

    private static Handshake side(String secret, URI callee) {
        return new Handshake(
                new NodeTrust(Optional.of(new Secret(secret)), Credentials.NONE), Versions.CURRENT, callee);
    }

    private static Handshake speaking(int oldest, int newest) {
        return withoutSecret(Credentials.NONE, new Versions(oldest, newest));
    }

    private static Handshake withoutSecret(Credentials clients, Versions versions) {
        return new Handshake(new NodeTrust(Optional.empty(), clients), versions, FIRST);
    }
}
