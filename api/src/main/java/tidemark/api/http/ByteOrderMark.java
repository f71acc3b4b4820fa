package tidemark.api.http;

import java.util.Arrays;
import tidemark.core.error.ErrorType;

/** Removes byte-order marks. Windows programs start text files with one, and clients send such files unchanged. */
public final class ByteOrderMark {
    private static final byte[] UTF_8 = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};
    private static final byte[] UTF_16LE = {(byte) 0xff, (byte) 0xfe};
    private static final byte[] UTF_16BE = {(byte) 0xfe, (byte) 0xff};

    private ByteOrderMark() {}

    /**
     * Returns the text without its mark, or the same array if it has none. UTF-16 is refused, because JSON must be
     * UTF-8.
     */
    public static byte[] strip(byte[] text) {
        if (isAt(text, 0, UTF_16LE) || isAt(text, 0, UTF_16BE)) {
            throw ErrorType.PARSE.exception("the JSON starts with the byte-order mark of UTF-16; send it as UTF-8");
        }
        int start = skip(text, 0);
        return start == 0 ? text : Arrays.copyOfRange(text, start, text.length);
    }

    /** Returns the offset after a UTF-8 mark at this offset, or the same offset if there is none. */
    static int skip(byte[] text, int offset) {
        return isAt(text, offset, UTF_8) ? offset + UTF_8.length : offset;
    }

    private static boolean isAt(byte[] text, int offset, byte[] mark) {
        int end = offset + mark.length;
        return end <= text.length && text[offset] == mark[0] && Arrays.equals(text, offset, end, mark, 0, mark.length);
    }
}
