package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/**
 * One side of the three messages that start a connection between nodes. They check that the nodes share a version of the
 * protocol, and that both know the cluster secret. A step that fails throws a {@link TidemarkException} with the reason.
 *
 * <p>Each side sends a greeting with its versions and a random nonce. A proof signs the role of its sender, the address
 * that was called and both greetings. So it is of no use on any other connection or at any other node, and no clock is
 * needed. The callee proves itself last, so that a stranger gets nothing against which to test guesses of the secret.
 */
public final class Handshake {
    /** The oldest and the newest version of the protocol that a build speaks. */
    public record Versions(int oldest, int newest) {
        public static final Versions CURRENT = new Versions(1, 1);

        @Override
        public String toString() {
            return oldest == newest ? "version " + newest : "versions " + oldest + " to " + newest;
        }
    }

    private static final int NONCE_BYTES = 32;
    private static final int GREETING_BYTES = 2 * Integer.BYTES + NONCE_BYTES;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final NodeTrust trust;
    private final Versions versions;
    private final URI callee;
    private final byte[] greeting;

    /** The callee's greeting followed by the caller's, once both are known. */
    private byte[] greetings = new byte[0];

    public Handshake(NodeTrust trust, Versions versions, URI callee) {
        this.trust = trust;
        this.versions = versions;
        this.callee = callee;
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        greeting = new byte[GREETING_BYTES];
        ByteBuffer.wrap(greeting)
                .putInt(versions.oldest())
                .putInt(versions.newest())
                .put(nonce);
    }

    /** Returns the first message, which the callee sends. */
    public byte[] challenge() {
        return greeting.clone();
    }

    /** Returns the caller's answer to the first message. */
    public byte[] answer(byte[] challenge) {
        greetings = Bytes.concat(compatibleGreetingIn(challenge), greeting);
        return Bytes.concat(greeting, trust.prove(statement("caller")));
    }

    /** Checks the caller's answer, and returns the callee's proof, which is the last message. */
    public byte[] accept(byte[] answer) {
        greetings = Bytes.concat(greeting, compatibleGreetingIn(answer));
        if (!trust.acceptsCaller(statement("caller"), proofIn(answer, GREETING_BYTES))) {
            throw refusal("the node at " + callee + " does not accept this node: their cluster secrets must be equal");
        }
        return trust.prove(statement("callee"));
    }

    /** Checks the callee's proof. The caller must send no call before this has returned. */
    public void verify(byte[] proof) {
        if (greetings.length == 0 || !trust.acceptsCallee(statement("callee"), proofIn(proof, 0))) {
            throw refusal("whatever answers at " + callee + " lacks the cluster secret");
        }
    }

    private byte[] compatibleGreetingIn(byte[] message) {
        if (message.length < GREETING_BYTES) {
            throw refusal("the other side does not speak the protocol between nodes");
        }
        ByteBuffer fields = ByteBuffer.wrap(message);
        Versions theirs = new Versions(fields.getInt(), fields.getInt());
        if (theirs.newest() < versions.oldest() || theirs.oldest() > versions.newest()) {
            throw refusal("the builds are incompatible: this node speaks " + versions
                    + " of the protocol between nodes, and the other speaks " + theirs);
        }
        return Arrays.copyOf(message, GREETING_BYTES);
    }

    private static byte[] proofIn(byte[] message, int offset) {
        return Arrays.copyOfRange(message, offset, offset + NodeTrust.PROOF_BYTES);
    }

    /** The greetings have a fixed length, so the other side cannot make them pass for a part of the address. */
    private byte[] statement(String role) {
        return Bytes.concat((role + " " + callee).getBytes(UTF_8), greetings);
    }

    private static TidemarkException refusal(String reason) {
        return ErrorType.UNAVAILABLE_SHARDS.exception(reason);
    }
}
