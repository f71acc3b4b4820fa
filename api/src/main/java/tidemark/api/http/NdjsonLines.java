package tidemark.api.http;

import java.util.Arrays;
import tidemark.core.error.ErrorType;

/** Steps through the lines of an NDJSON body without copying them. A line ends in LF or CRLF. */
public final class NdjsonLines {
    private final byte[] body;
    private int start;
    private int end;
    private int next;
    private int number;

    /** Refuses a body whose last line has no ending, since it may have been cut short. */
    public NdjsonLines(byte[] body, String api) {
        int last = body.length - 1;
        while (last >= 0 && isSpace(body[last])) {
            last--;
        }
        if (last >= 0 && body[last] != '\n') {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("The " + api + " request must be terminated by a newline [\\n]");
        }
        this.body = body;
    }

    /** Moves to the next line, even if it is blank. Returns false if there is none. */
    public boolean advance() {
        int newline = next;
        while (newline < body.length && body[newline] != '\n') {
            newline++;
        }
        if (newline == body.length) {
            return false;
        }
        // Concatenated files can have a byte-order mark at the start of any line.
        start = ByteOrderMark.skip(body, next);
        end = newline > start && body[newline - 1] == '\r' ? newline - 1 : newline;
        next = newline + 1;
        number++;
        return true;
    }

    /** Returns the line number, counted from 1. */
    public int number() {
        return number;
    }

    public int offset() {
        return start;
    }

    public int length() {
        return end - start;
    }

    public boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (!isSpace(body[i])) {
                return false;
            }
        }
        return true;
    }

    public byte[] copy() {
        return Arrays.copyOfRange(body, start, end);
    }

    private static boolean isSpace(byte character) {
        return character == ' ' || character == '\t' || character == '\r';
    }
}
