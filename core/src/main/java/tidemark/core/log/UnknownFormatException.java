package tidemark.core.log;

/** Stored bytes that this build cannot read. It stops the reader: skipping them could lose a write. */
public final class UnknownFormatException extends RuntimeException {

    public UnknownFormatException(String what, int found) {
        super("the stored data has " + what + " " + found
                + ", which this build does not know; it was written by a newer Tidemark, or by another program");
    }
}
