package tidemark.bench.client;

import com.google.common.base.Ascii;
import com.google.common.base.Throwables;

/** Thrown when a server gives a wrong answer, which makes its speed meaningless. */
public final class WrongAnswer extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WrongAnswer(String message) {
        super(message);
    }

    public static void unlessEqual(String what, Object expected, Object found) {
        if (!expected.equals(found)) {
            throw new WrongAnswer(what + ": expected " + brief(expected) + ", found " + brief(found));
        }
    }

    /** Returns what to tell the user about any failure of a request. */
    public static String reasonOf(RuntimeException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof WrongAnswer ? String.valueOf(cause.getMessage()) : cause.toString();
    }

    public static String brief(Object value) {
        return Ascii.truncate(value.toString(), 400, "...");
    }
}
