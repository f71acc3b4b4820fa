package tidemark.core.log;

/**
 * Thrown for stored bytes that this build cannot read. The reader must stop, because skipping them could lose a write.
 */
public final class UnknownFormatException extends RuntimeException {

    public UnknownFormatException(String what, int found) {
        super("the stored data has " + what + " " + found
                + ", which this build does not know; it was written by a newer Tidemark, or by another program");
    }
}
