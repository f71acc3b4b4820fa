package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.security.MessageDigest;
import java.util.Optional;
import tidemark.core.access.Credentials;
import tidemark.core.access.Secret;

/** Makes and checks the proofs that a node knows the cluster secret. Any thread may call. */
public final class NodeTrust {
    static final int PROOF_BYTES = 32;

    private final Optional<HashFunction> signer;
    private final boolean clientsNeedCredentials;

    /** Without a cluster secret, a node accepts calls only if its clients need no credentials either. */
    public NodeTrust(Optional<Secret> clusterSecret, Credentials clients) {
        signer = clusterSecret.map(secret -> Hashing.hmacSha256(secret.reveal().getBytes(UTF_8)));
        clientsNeedCredentials = clients.areRequired();
    }

    byte[] prove(byte[] statement) {
        return signer.map(hmac -> hmac.hashBytes(statement).asBytes()).orElseGet(() -> new byte[PROOF_BYTES]);
    }

    boolean acceptsCaller(byte[] statement, byte[] proof) {
        return signer.isEmpty() ? !clientsNeedCredentials : MessageDigest.isEqual(prove(statement), proof);
    }

    boolean acceptsCallee(byte[] statement, byte[] proof) {
        return signer.isEmpty() || MessageDigest.isEqual(prove(statement), proof);
    }
}
