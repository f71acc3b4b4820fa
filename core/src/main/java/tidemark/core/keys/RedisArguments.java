package tidemark.core.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;

/** The words of a command, which are bytes, read as text. Each character stands for one byte. */
public final class RedisArguments {
    private static final int MAX_SHOWN = 128;

    private RedisArguments() {}

    /** The start of a word, for an error message. */
    public static String shown(byte[] word) {
        return new String(word, 0, Math.min(word.length, MAX_SHOWN), ISO_8859_1);
    }

    /** For comparing with the name of a command or an option. */
    public static String keyword(byte[] word) {
        return Ascii.toUpperCase(shown(word));
    }
}
