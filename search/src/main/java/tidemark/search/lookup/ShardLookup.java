package tidemark.search.lookup;

import java.util.Optional;
import tidemark.core.shard.ShardId;
import tidemark.core.write.StoredDocument;

/** Finds a document as searches see it. Any thread may call; arguments and result are plain data. */
@FunctionalInterface
public interface ShardLookup {

    Optional<StoredDocument> get(ShardId shard, String id);
}
