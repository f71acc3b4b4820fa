package tidemark.core.shard;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.DocumentKey;
import tidemark.core.write.StoredDocument;

/**
 * What an owner in the same process can tell an indexer before the changelog does, so that a refresh need not wait for a
 * commit. The durable log has already determined these changes: the changelog will bring the very same.
 */
public interface RecentChanges {
    RecentChanges NONE = new RecentChanges() {
        @Override
        public Optional<List<Change>> between(ShardId shard, long after, long upTo) {
            return Optional.empty();
        }

        @Override
        public void requestCommit(int partition) {}
    };

    /** The document is null if it was deleted. */
    record Change(DocumentKey key, @Nullable StoredDocument document) {}

    /** The shard's changes by the commands between two positions; empty if only the changelog can tell them. */
    Optional<List<Change>> between(ShardId shard, long after, long upTo);

    /** Has the changelog committed without delay. */
    void requestCommit(int partition);
}
