package tidemark.server.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.net.URI;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.InstantSource;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.api.access.Secret;

/**
 * Proves the cluster secret without sending it. A token is good for one address and a few minutes, so whoever has taken
 * over a listed address gains no way into other nodes; and, unable to give a receipt, is not taken for a node.
 */
final class SharedSecret implements NodeTrust {
    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(5);
    private static final Pattern TOKEN = Pattern.compile("Node (?<second>\\d{1,12})\\.\\w+");

    private final HashFunction signer;
    private final InstantSource clock;

    SharedSecret(Secret secret, InstantSource clock) {
        this.signer = Hashing.hmacSha256(secret.reveal().getBytes(UTF_8));
        this.clock = clock;
    }

    @Override
    public String tokenFor(URI callee) {
        return token(callee, clock.instant().getEpochSecond());
    }

    @Override
    public boolean accepts(String token, URI self) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) {
            return false;
        }
        long second = Long.parseLong(parts.group("second"));
        return Math.abs(clock.instant().getEpochSecond() - second) <= CLOCK_TOLERANCE.toSeconds()
                && MessageDigest.isEqual(token(self, second).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    @Override
    public byte[] receiptFor(String token) {
        return sign("receipt " + token).asBytes();
    }

    private String token(URI callee, long second) {
        return "Node " + second + "." + sign("call " + callee + " " + second);
    }

    private HashCode sign(String text) {
        return signer.hashString(text, UTF_8);
    }
}
