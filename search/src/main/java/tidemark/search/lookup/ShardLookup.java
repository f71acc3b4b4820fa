package tidemark.search.lookup;

import java.util.Optional;
import tidemark.core.shard.ShardId;
import tidemark.core.write.StoredDocument;

/** Looks up a document by id as searches see it. It is thread-safe, and its arguments and result are plain data. */
@FunctionalInterface
public interface ShardLookup {

    Optional<StoredDocument> get(ShardId shard, String id);
}
