package tidemark.search.fetch;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.util.IOSupplier;
import tidemark.search.field.StoredHit;

/**
 * Caches the stored fields of the documents that are hits most often, because Lucene decompresses several kilobytes to
 * read one. A segment's documents never change, so an entry is never stale, and those of a closed segment are simply
 * evicted in time. Each node has one instance. Thread-safe.
 */
public final class DocumentCache {
    /** Smaller segments are soon merged away. */
    private static final int MIN_SEGMENT_DOCUMENTS = 1024;

    private static final int BYTES_PER_ENTRY = 256;

    private record Key(IndexReader.CacheKey segment, int doc) {}

    private final Cache<Key, StoredHit> documents;

    public DocumentCache(long maxBytes) {
        documents = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((Key key, StoredHit hit) ->
                        BYTES_PER_ENTRY + hit.id().length() + hit.source().size())
                .build();
    }

    StoredHit get(LeafReader segment, int doc, IOSupplier<StoredHit> loader) throws IOException {
        IndexReader.CacheHelper core = segment.getCoreCacheHelper();
        if (core == null || segment.maxDoc() < MIN_SEGMENT_DOCUMENTS) {
            return loader.get();
        }
        Key key = new Key(core.getKey(), doc);
        StoredHit hit = documents.getIfPresent(key);
        if (hit == null) {
            hit = loader.get();
            documents.put(key, hit);
        }
        return hit;
    }
}
