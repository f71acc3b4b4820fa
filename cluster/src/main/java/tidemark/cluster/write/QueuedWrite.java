package tidemark.cluster.write;

/**
 * A write that waits in a {@link PartitionWriteQueue}.
 *
 * @param position its index in the caller's list of requests
 * @param retries how often the shard has sent it back for a missing index definition or missing fields
 */
public record QueuedWrite(int position, RoutedWrite write, int retries) {}
