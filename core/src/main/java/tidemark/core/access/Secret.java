package tidemark.core.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.security.MessageDigest;

/** A password or key. It hides its text from logs, and compares it in constant time. */
public final class Secret {
    private final String text;
    private final byte[] digest;

    public Secret(String text) {
        this.text = text;
        this.digest = digestOf(text);
    }

    /** Compares digests, so that timing reveals neither the secret's length nor how much of the guess is right. */
    public boolean matches(String guess) {
        return MessageDigest.isEqual(digest, digestOf(guess));
    }

    public String reveal() {
        return text;
    }

    @Override
    public String toString() {
        return "[hidden]";
    }

    private static byte[] digestOf(String text) {
        return Hashing.sha256().hashString(text, UTF_8).asBytes();
    }
}
