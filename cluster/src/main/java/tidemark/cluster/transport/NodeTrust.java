package tidemark.cluster.transport;

import com.google.common.base.Ticker;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

/**
 * Authenticates calls between nodes in both directions. The caller sends a token, and the answer must begin with a
 * receipt for that token.
 */
public sealed interface NodeTrust permits NodeTrust.Unproven, SharedSecret {

    /**
     * Chooses the authentication. Without a cluster secret, a node accepts calls only if its clients need no
     * credentials either.
     */
    static NodeTrust of(Optional<Secret> clusterSecret, Credentials clients, Ticker clock) {
        return clusterSecret
                .<NodeTrust>map(secret -> new SharedSecret(secret, clock))
                .orElseGet(() -> new Unproven(!clients.areRequired()));
    }

    /** Returns the challenge that callers of this node must currently sign. It is not secret. */
    byte[] challenge();

    /**
     * Returns the {@code Authorization} header for a call to the node at this address.
     *
     * @param fetch asks that node for its challenge, and is used only if no recent one is known
     */
    String tokenFor(URI callee, Supplier<byte[]> fetch);

    /** Drops the node's cached challenge, which is no longer valid once that node has restarted. */
    void forget(URI callee);

    boolean accepts(String token, URI self);

    byte[] receiptFor(String token);

    /** Returns the answer without its receipt, or empty if it does not begin with a valid receipt for the token. */
    Optional<byte[]> afterReceipt(URI callee, String token, byte[] answer);

    record Unproven(boolean open) implements NodeTrust {
        @Override
        public byte[] challenge() {
            return new byte[0];
        }

        @Override
        public String tokenFor(URI callee, Supplier<byte[]> fetch) {
            return "Node";
        }

        @Override
        public void forget(URI callee) {}

        @Override
        public boolean accepts(String token, URI self) {
            return open;
        }

        @Override
        public byte[] receiptFor(String token) {
            return new byte[0];
        }

        @Override
        public Optional<byte[]> afterReceipt(URI callee, String token, byte[] answer) {
            return Optional.of(answer);
        }
    }
}
