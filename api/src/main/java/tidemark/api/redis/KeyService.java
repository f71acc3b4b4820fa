package tidemark.api.redis;

import java.util.List;
import java.util.Optional;
import tidemark.cluster.write.DiskUse;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.keys.BatchResult;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.shard.GroupCommit;
import tidemark.core.shard.ShardFutures;
import tidemark.core.shard.ShardOwners;

/**
 * Runs the Redis key commands of all of a node's connections, and batches them into shared log commands. Any thread may
 * call.
 */
final class KeyService {
    private final ShardOwners owners;
    private final GroupCommit<KeyBatch, BatchResult> log;

    KeyService(ShardOwners owners) {
        this.owners = owners;
        this.log = new GroupCommit<>(
                owners.environment(),
                owners.maxLinger(),
                KeyBatch::weight,
                batches -> owners.submit(KeyBatch.PARTITION, new Command.Keys(batches))
                        .thenApply(KeyService::resultsOf));
    }

    /** Returns a result for each batch, or fails as {@link ShardOwners#submit} does. */
    List<BatchResult> run(List<KeyBatch> pipeline) {
        KeyBatch first = pipeline.getFirst();
        boolean onlyReads = pipeline.size() == 1 && first.onlyReads() && !first.touchesAllKeys();
        return (onlyReads ? owners.readKeys(first) : Optional.<BatchResult>empty())
                .map(List::of)
                .orElseGet(() -> append(pipeline));
    }

    /**
     * Appends the batches. When the disk is full, one client's write gets the whole shared command refused, so reads
     * and deletes are then sent again on their own.
     */
    private List<BatchResult> append(List<KeyBatch> pipeline) {
        try {
            return ShardFutures.await(log.submit(pipeline));
        } catch (TidemarkException e) {
            Command alone = new Command.Keys(pipeline);
            if (!e.failure().is(ErrorType.CLUSTER_BLOCK) || DiskUse.of(alone) == DiskUse.ADDS_DATA) {
                throw e;
            }
            return resultsOf(ShardFutures.await(owners.submit(KeyBatch.PARTITION, alone)));
        }
    }

    private static List<BatchResult> resultsOf(Answer answer) {
        if (answer instanceof Answer.KeyResults(List<BatchResult> results)) {
            return results;
        }
        throw ErrorType.UNAVAILABLE_SHARDS.exception(
                answer instanceof Answer.Stale
                        ? "a restore is under way, or was interrupted"
                        : "the command reached the log too late");
    }
}
