package tidemark.cluster.write;

/** Says when a write must become visible to searches. */
public enum RefreshPolicy {
    /** The write becomes visible after the index's refresh interval. */
    NONE,

    /** The write is visible before the reply is sent ({@code refresh=true}). */
    IMMEDIATE,

    /** The write is visible before the reply is sent ({@code refresh=wait_for}). This too refreshes at once. */
    WAIT_FOR
}
