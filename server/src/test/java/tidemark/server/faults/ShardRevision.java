package tidemark.server.faults;

import com.fasterxml.jackson.databind.JsonNode;

/** Where a write stands in its shard's history. */
record ShardRevision(long sequenceNumber, long term) {
    /** From the reply to a write or a get, or from a hit. */
    static ShardRevision of(JsonNode document) {
        return new ShardRevision(
                document.required("_seq_no").asLong(),
                document.required("_primary_term").asLong());
    }

    String asCondition() {
        return "?if_seq_no=" + sequenceNumber + "&if_primary_term=" + term;
    }
}
