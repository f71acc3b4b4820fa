package tidemark.cli.transfer.read;

import org.jspecify.annotations.Nullable;

/** What one row of a file comes to. Its line is the one on which it starts. */
public sealed interface Row {
    /** The source is on one line. */
    record Document(
            long line, @Nullable String id, @Nullable String routing, byte[] source) implements Row {}

    record Rejected(long line, String reason) implements Row {}
}
