package tidemark.cluster.transport;

import com.google.common.base.Ticker;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

/** How nodes know one another from strangers. A caller sends a token, and the answer must begin with its receipt. */
public sealed interface NodeTrust permits NodeTrust.Unproven, SharedSecret {

    /** Without a secret, nodes may call only where clients need no credentials either. */
    static NodeTrust of(Optional<Secret> clusterSecret, Credentials clients, Ticker clock) {
        return clusterSecret
                .<NodeTrust>map(secret -> new SharedSecret(secret, clock))
                .orElseGet(() -> new Unproven(!clients.areRequired()));
    }

    /** What callers of this node must sign at present. Anyone may have it. */
    byte[] challenge();

    /**
     * The value of {@code Authorization} for a call to the node at this address.
     *
     * @param fetch asks that node for its challenge, and is used only if no recent one is known
     */
    String tokenFor(URI callee, Supplier<byte[]> fetch);

    /** Has the next call fetch the node's challenge, as it must once that node has restarted. */
    void forget(URI callee);

    boolean accepts(String token, URI self);

    byte[] receiptFor(String token);

    /** The rest of an answer; empty unless it begins with the token's receipt. */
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
