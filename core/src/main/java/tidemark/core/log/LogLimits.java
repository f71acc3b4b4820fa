package tidemark.core.log;

import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;

/** The sizes that keep every accepted write small enough for Kafka to carry, at every step and on every replay. */
public final class LogLimits {
    public static final int MAX_DOCUMENT_BYTES = 40 << 20;

    /** Room for an update that carries both a partial document and an upsert of the largest size. */
    public static final int MAX_COMMAND_BYTES = 2 * MAX_DOCUMENT_BYTES + (2 << 20);

    /** What topics and clients are configured for: the largest command, and Kafka's own framing. */
    public static final int MAX_KAFKA_BATCH_BYTES = MAX_COMMAND_BYTES + (2 << 20);

    private LogLimits() {}

    public static void checkSize(Source document) {
        if (document.size() > MAX_DOCUMENT_BYTES) {
            throw ErrorType.CONTENT_TOO_LONG.exception("the document has " + document.size()
                    + " bytes, but the limit is " + MAX_DOCUMENT_BYTES + " (40 MiB)");
        }
    }
}
