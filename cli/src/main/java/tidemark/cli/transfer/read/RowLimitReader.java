package tidemark.cli.transfer.read;

import java.io.IOException;
import java.io.Reader;
import tidemark.cli.client.ClientException;
import tidemark.core.log.LogLimits;

/** A reader that fails when one row grows larger than any document may be, as happens after an unclosed quote. */
public final class RowLimitReader extends Reader {
    /** Parsers read ahead, so the count is not exact. */
    private static final long MAX_ROW_CHARS = LogLimits.MAX_DOCUMENT_BYTES + (1 << 20);

    private final Reader text;
    private long lastRow;
    private long charsSince;

    RowLimitReader(Reader text) {
        this.text = text;
    }

    /** Resets the count, because the row that began on this line has ended. */
    void passed(long line) {
        lastRow = line;
        charsSince = 0;
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        if (charsSince > MAX_ROW_CHARS) {
            throw new ClientException("the row after line " + lastRow
                    + " is larger than the limit of 40 MiB: is a quote or a bracket left open?");
        }
        int count = text.read(into, offset, length);
        charsSince += Math.max(0, count);
        return count;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
