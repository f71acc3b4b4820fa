package tidemark.core.log;

import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;

/**
 * The sizes that keep every accepted write small enough for Kafka to carry, at every step and on every replay. Answers
 * depend on them, so the arithmetic here is a part of the state machine's rules.
 *
 * @param batchBytes the largest batch that all the topics take
 */
public record LogLimits(int batchBytes) {
    public static final int MAX_DOCUMENT_BYTES = 40 << 20;

    /** Room for an update that carries both a partial document and an upsert of the largest size. */
    public static final int MAX_COMMAND_BYTES = 2 * MAX_DOCUMENT_BYTES + (2 << 20);

    /** What topics and clients are configured for: the largest command, and Kafka's own framing. */
    public static final int MAX_KAFKA_BATCH_BYTES = MAX_COMMAND_BYTES + (2 << 20);

    /** For topics that take all that is asked of them. */
    public static final LogLimits FULL = new LogLimits(MAX_KAFKA_BATCH_BYTES);

    private static final int FRAMING_BYTES = 1 << 10;

    public boolean isReduced() {
        return batchBytes < MAX_KAFKA_BATCH_BYTES;
    }

    /** The most for the key and the value of one record. */
    public int recordBytes() {
        return Math.min(MAX_COMMAND_BYTES, batchBytes - FRAMING_BYTES);
    }

    /** What a record may hold of documents or replies, in whole MiB. An eighth is left for what is stored with them. */
    public int payloadBytes() {
        return (batchBytes - batchBytes / 8) >> 20 << 20;
    }

    public int documentBytes() {
        return Math.min(MAX_DOCUMENT_BYTES, payloadBytes());
    }

    /** An answer that is smaller than this still has room for the largest document. */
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

    /** Names the setting, for messages. */
    public String cause() {
        return "the topics' max.message.bytes of " + batchBytes;
    }
}
