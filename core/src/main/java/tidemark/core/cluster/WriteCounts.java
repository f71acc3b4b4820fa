package tidemark.core.cluster;

/**
 * Counts the writes that a node has processed as a partition owner since it started, over all protocols.
 *
 * @param documents the documents stored or deleted
 * @param conflicts the writes and transactions whose condition or watch failed
 * @param keyCommands the commands on Redis keys that went through the log
 */
public record WriteCounts(long documents, long conflicts, long keyCommands) {
    public static final WriteCounts NONE = new WriteCounts(0, 0, 0);
}
