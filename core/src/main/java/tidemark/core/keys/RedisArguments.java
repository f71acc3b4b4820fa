package tidemark.core.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;

/** Reads the binary arguments of a Redis command as text, with one character for each byte. */
public final class RedisArguments {
    private static final int MAX_SHOWN = 128;

    private RedisArguments() {}

    /** Returns the start of an argument, for an error message. */
    public static String shown(byte[] word) {
        return new String(word, 0, Math.min(word.length, MAX_SHOWN), ISO_8859_1);
    }

    /** Returns an argument in upper case, for comparison with the name of a command or an option. */
    public static String keyword(byte[] word) {
        return Ascii.toUpperCase(shown(word));
    }
}
