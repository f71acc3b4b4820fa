package tidemark.server.remote;

import java.net.URI;
import java.time.InstantSource;
import java.util.Optional;
import tidemark.api.access.Credentials;
import tidemark.api.access.Secret;

/** How nodes know one another from strangers. A caller sends a token, and the answer must begin with its receipt. */
public sealed interface NodeTrust permits NodeTrust.Unproven, SharedSecret {

    /** Without a secret, nodes may call only where clients need no credentials either. */
    static NodeTrust of(Optional<Secret> clusterSecret, Credentials clients, InstantSource clock) {
        return clusterSecret
                .<NodeTrust>map(secret -> new SharedSecret(secret, clock))
                .orElseGet(() -> new Unproven(!clients.areRequired()));
    }

    /** The value of {@code Authorization} for a call to the node at this address. */
    String tokenFor(URI callee);

    boolean accepts(String token, URI self);

    byte[] receiptFor(String token);

    record Unproven(boolean open) implements NodeTrust {
        @Override
        public String tokenFor(URI callee) {
            return "Node";
        }

        @Override
        public boolean accepts(String token, URI self) {
            return open;
        }

        @Override
        public byte[] receiptFor(String token) {
            return new byte[0];
        }
    }
}
