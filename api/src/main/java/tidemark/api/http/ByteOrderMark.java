package tidemark.api.http;

import java.util.Arrays;
import tidemark.core.error.ErrorType;

/** Windows programs start a text file with a byte-order mark, and clients send such files as they are. */
public final class ByteOrderMark {
    private static final byte[] UTF_8 = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final byte[] UTF_16LE = {(byte) 0xff, (byte) 0xfe};
    private static final byte[] UTF_16BE = {(byte) 0xfe, (byte) 0xff};

    private ByteOrderMark() {}

    /** Gives the same array if it has no mark. JSON between systems must be UTF-8, so UTF-16 is refused. */
    public static byte[] strip(byte[] text) {
        if (isAt(text, 0, UTF_16LE) || isAt(text, 0, UTF_16BE)) {
            throw ErrorType.PARSE.exception("the JSON starts with the byte-order mark of UTF-16; send it as UTF-8");
        }
        int start = skip(text, 0);
        return start == 0 ? text : Arrays.copyOfRange(text, start, text.length);
    }

    /** The offset after the mark of UTF-8, if one stands at this offset. */
    static int skip(byte[] text, int offset) {
        return isAt(text, offset, UTF_8) ? offset + UTF_8.length : offset;
    }

    private static boolean isAt(byte[] text, int offset, byte[] mark) {
        int end = offset + mark.length;
        return end <= text.length && text[offset] == mark[0] && Arrays.equals(text, offset, end, mark, 0, mark.length);
    }
}
