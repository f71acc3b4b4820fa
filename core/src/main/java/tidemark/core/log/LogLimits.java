package tidemark.core.log;

import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;

/**
 * The size limits that keep every accepted write small enough for Kafka, in the commands topic and in the changelogs.
 * Answers depend on these limits, so changing the arithmetic changes the state machine's rules.
 *
 * @param batchBytes the largest record batch that all the topics accept
 */
public record LogLimits(int batchBytes) {
    public static final int MAX_DOCUMENT_BYTES = 40 << 20;

    /** Room for an update that carries both a partial document and an upsert of the largest size. */
    public static final int MAX_COMMAND_BYTES = 2 * MAX_DOCUMENT_BYTES + (2 << 20);

    /** What topics and clients are configured for: the largest command, and Kafka's own framing. */
    public static final int MAX_KAFKA_BATCH_BYTES = MAX_COMMAND_BYTES + (2 << 20);

    /** The limits when every topic accepts {@link #MAX_KAFKA_BATCH_BYTES}. */
    public static final LogLimits FULL = new LogLimits(MAX_KAFKA_BATCH_BYTES);

    private static final int FRAMING_BYTES = 1 << 10;

    public boolean isReduced() {
        return batchBytes < MAX_KAFKA_BATCH_BYTES;
    }

    /** Returns the maximum size of one record's key and value together. */
    public int recordBytes() {
        return Math.min(MAX_COMMAND_BYTES, batchBytes - FRAMING_BYTES);
    }

    /**
     * Returns how many bytes of documents or replies a record may hold, rounded down to whole MiB. An eighth is
     * reserved for metadata.
     */
    public int payloadBytes() {
        return (batchBytes - batchBytes / 8) >> 20 << 20;
    }

    public int documentBytes() {
        return Math.min(MAX_DOCUMENT_BYTES, payloadBytes());
    }

    /** Returns the size below which an answer still has room for the largest document. */
    public int roomyAnswerBytes() {
        return isReduced() ? batchBytes / 32 : Integer.MAX_VALUE;
    }

    public void checkSize(Source document) {
        if (document.size() > documentBytes()) {
            throw ErrorType.CONTENT_TOO_LONG.exception("the document has " + document.size()
                    + " bytes, but the limit is " + documentBytes() + " (" + (documentBytes() >> 20) + " MiB)"
                    + (documentBytes() < MAX_DOCUMENT_BYTES ? ", because of " + cause() : ""));
        }
    }

    /** Describes the Kafka setting that causes these limits, for error messages. */
    public String cause() {
        return "the topics' max.message.bytes of " + batchBytes;
    }
}
