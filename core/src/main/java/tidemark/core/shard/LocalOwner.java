package tidemark.core.shard;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Operation;
import tidemark.core.write.Verdict;

/**
 * The partition owner in this process. It adds fast paths that are safe while no other node can own a partition. Any
 * thread may call.
 */
public interface LocalOwner extends OwnerNode {
    /**
     * Returns whether this process hosts the broker and has never shared the partitions. Ownership then cannot change
     * without its knowledge, so reads need no barrier and commands are never resent.
     */
    boolean isSole();

    boolean isServing(int partition);

    /** Appends a command that will not be resent. It reports every failure through the future, and does not throw. */
    CompletableFuture<Answer> submit(int partition, Command command);

    /**
     * Returns a conflict if the write's condition already fails on the stored document. This is safe only if
     * {@link #isSole}.
     */
    Optional<Verdict> conflictOf(int partition, Operation operation);

    /**
     * Returns a refresh position without committing the changelog. This is safe only for a sole owner whose indexer
     * reads its {@link RecentChanges}.
     */
    long promiseRefresh(ShardId shard);
}
