package tidemark.cluster.write;

/** When a write must be visible to searches. */
public enum RefreshPolicy {
    /** After the index's refresh interval. */
    NONE,

    /** Before the reply: {@code refresh=true}. */
    IMMEDIATE,

    /** Before the reply too: {@code refresh=wait_for} does not sit out the interval. */
    WAIT_FOR
}
