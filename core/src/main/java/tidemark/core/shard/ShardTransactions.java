package tidemark.core.shard;

import java.util.List;
import java.util.UUID;
import tidemark.core.log.Transaction;

/**
 * The transactions on several shards whose writes to one of them come after some position.
 *
 * @param prepared those that have not ended on this shard
 */
public record ShardTransactions(List<Transaction> prepared, List<Commit> committed) {
    /**
     * A transaction that the shard has committed.
     *
     * @param preparedAt the position from which it held the locks on its documents
     * @param position the position of the command that stored its writes
     */
    public record Commit(UUID id, long preparedAt, long position) {}
}
