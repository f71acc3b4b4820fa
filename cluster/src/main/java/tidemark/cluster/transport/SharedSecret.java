package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Bytes;
import java.net.URI;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.core.access.Secret;

/**
 * Authenticates nodes by challenge and response, so that the cluster secret is never sent and no wall clock is needed.
 * Any thread may call.
 *
 * <p>A token signs the callee's address and its challenge, which is unpredictable and lasts at most five minutes. An
 * attacker who takes over a node's address therefore cannot use the tokens on other nodes, and cannot pass for a node
 * without a receipt. Each receipt carries the callee's current challenge, so a caller has to fetch one only at first
 * and after a long pause.
 */
public final class SharedSecret implements NodeTrust {
    /** A challenge is handed out for one period, and accepted until the end of the next. */
    private static final Duration PERIOD = Duration.ofSeconds(150);

    /**
     * How long a caller keeps a challenge. This is less than a period, so that one handed out at its last moment stays
     * valid.
     */
    private static final Duration REUSE = Duration.ofMinutes(2);

    private static final int CHALLENGE_BYTES = 16;
    private static final int RECEIPT_BYTES = CHALLENGE_BYTES + 32;
    private static final HexFormat HEX = HexFormat.of();
    private static final Pattern TOKEN = Pattern.compile("Node (?<challenge>\\w{32})\\.(?<call>\\w{1,64})\\.\\w+");

    private final HashFunction signer;
    private final Ticker clock;
    private final long start;
    private final HashFunction challenges = Hashing.hmacSha256(random(32));
    private final Cache<URI, String> theirChallenges;

    /** This prefix and the call counter make each token unique, so that no receipt can be replayed. */
    private final String run = HEX.formatHex(random(12));

    private final AtomicLong calls = new AtomicLong();

    public SharedSecret(Secret secret, Ticker clock) {
        this.signer = Hashing.hmacSha256(secret.reveal().getBytes(UTF_8));
        this.clock = clock;
        this.start = clock.read();
        this.theirChallenges =
                CacheBuilder.newBuilder().ticker(clock).expireAfterWrite(REUSE).build();
    }

    @Override
    public byte[] challenge() {
        return challengeOf(period());
    }

    @Override
    public String tokenFor(URI callee, Supplier<byte[]> fetch) {
        // The fetch runs outside the cache's loader, where other callers would block on it and could not be
        // interrupted.
        String challenge = theirChallenges.getIfPresent(callee);
        if (challenge == null) {
            challenge = challengeIn(fetch.get());
            theirChallenges.put(callee, challenge);
        }
        return token(callee, challenge, run + calls.incrementAndGet());
    }

    @Override
    public void forget(URI callee) {
        theirChallenges.invalidate(callee);
    }

    @Override
    public boolean accepts(String token, URI self) {
        Matcher parts = TOKEN.matcher(token);
        if (!parts.matches()) {
            return false;
        }
        String challenge = parts.group("challenge");
        long period = period();
        return (challenge.equals(challengeIn(challengeOf(period)))
                        || challenge.equals(challengeIn(challengeOf(period - 1))))
                && MessageDigest.isEqual(
                        token(self, challenge, parts.group("call")).getBytes(UTF_8), token.getBytes(UTF_8));
    }

    @Override
    public byte[] receiptFor(String token) {
        return receipt(token, challenge());
    }

    @Override
    public Optional<byte[]> afterReceipt(URI callee, String token, byte[] answer) {
        byte[] receipt = receipt(token, Arrays.copyOf(answer, CHALLENGE_BYTES));
        if (answer.length < RECEIPT_BYTES || !MessageDigest.isEqual(receipt, Arrays.copyOf(answer, RECEIPT_BYTES))) {
            return Optional.empty();
        }
        theirChallenges.put(callee, challengeIn(receipt));
        return Optional.of(Arrays.copyOfRange(answer, RECEIPT_BYTES, answer.length));
    }

    private long period() {
        return (clock.read() - start) / PERIOD.toNanos();
    }

    private byte[] challengeOf(long period) {
        return Arrays.copyOf(challenges.hashLong(period).asBytes(), CHALLENGE_BYTES);
    }

    private String token(URI callee, String challenge, String call) {
        return "Node " + challenge + "." + call + "." + sign("call " + callee + " " + challenge + " " + call);
    }

    private byte[] receipt(String token, byte[] challenge) {
        return Bytes.concat(
                challenge,
                sign("receipt " + token + " " + challengeIn(challenge)).asBytes());
    }

    private HashCode sign(String text) {
        return signer.hashString(text, UTF_8);
    }

    /**
     * Returns the challenge at the start of a message. It is always hexadecimal and of one length, so that an attacker
     * cannot choose the text that gets signed.
     */
    private static String challengeIn(byte[] message) {
        return HEX.formatHex(Arrays.copyOf(message, CHALLENGE_BYTES));
    }

    private static byte[] random(int length) {
        byte[] bytes = new byte[length];
        new SecureRandom().nextBytes(bytes);
        return bytes;
    }
}
