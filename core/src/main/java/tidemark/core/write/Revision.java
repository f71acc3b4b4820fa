package tidemark.core.write;

/**
 * Identifies one state of a document: its {@code _version}, {@code _seq_no} and {@code _primary_term}.
 *
 * @param version counts the document's writes from 1, unless the writer supplies it
 * @param seqNo counts the shard's accepted writes from 0
 * @param primaryTerm counts the shard's owners from 1
 */
public record Revision(long version, long seqNo, long primaryTerm) {}
