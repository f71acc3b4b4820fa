package tidemark.core.shard;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Operation;
import tidemark.core.write.Verdict;

/** The owner of partitions in this process, with the shorter paths that are safe while it is the only one. Any thread may call. */
public interface LocalOwner extends OwnerNode {
    /**
     * Whether this process hosts the broker and has never shared the partitions. No other owner can then come or go
     * without its knowledge, so reads need no barrier and commands are never resent.
     */
    boolean isSole();

    boolean isServing(int partition);

    /** Appends a command that will not be resent. Every refusal comes through the future. */
    CompletableFuture<Answer> submit(int partition, Command command);

    /** The write's verdict, if a read is enough to know that its condition has failed. It is enough only for a sole owner. */
    Optional<Verdict> conflictOf(int partition, Operation operation);

    /** Refreshes without a commit, for a sole owner whose only indexer takes its {@link RecentChanges}. */
    long promiseRefresh(ShardId shard);
}
