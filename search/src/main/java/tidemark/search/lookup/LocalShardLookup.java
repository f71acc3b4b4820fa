package tidemark.search.lookup;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import tidemark.core.shard.ShardId;
import tidemark.core.write.StoredDocument;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.StoredHit;
import tidemark.search.shard.ShardReader;
import tidemark.search.shard.ShardReaders;

/** Looks documents up in this node's Lucene indices. */
public record LocalShardLookup(ShardReaders readers) implements ShardLookup {

    @Override
    public Optional<StoredDocument> get(ShardId shard, String id) {
        try (ShardReader lease = readers.acquire(shard, ShardReaders.ANY_GENERATION, ShardReaders.ANY_POSITION)) {
            IndexSearcher searcher = new IndexSearcher(lease.reader());
            searcher.setQueryCache(null);
            ScoreDoc[] found = searcher.search(IndexSchema.rootOf(id), 1).scoreDocs;
            if (found.length == 0) {
                return Optional.empty();
            }
            StoredHit hit = StoredHit.read(searcher.storedFields(), found[0].doc);
            return Optional.of(new StoredDocument(hit.revision(), hit.routing(), hit.source()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
