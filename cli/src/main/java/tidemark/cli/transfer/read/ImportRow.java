package tidemark.cli.transfer.read;

import org.jspecify.annotations.Nullable;

/** One row of a file, either converted to a document or rejected. Its line number is the one on which it starts. */
public sealed interface ImportRow {
    /**
     * A converted row. Its source has no line breaks.
     *
     * @param createOnly whether the row must not replace a document that has its id
     */
    record Document(
            long line, @Nullable String id, @Nullable String routing, byte[] source, boolean createOnly)
            implements ImportRow {}

    record Rejected(long line, String reason) implements ImportRow {}
}
