package tidemark.search.field;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.index.FilterLeafReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.SortedSetDocValues;
import tidemark.core.memory.HeapShare;

/**
 * Caches {@link SegmentOrdinals} within a share of the heap, and drops a segment's entries when it closes. Thread-safe.
 */
final class FielddataCache {
    private final long maxBytes = HeapShare.FIELDDATA.bytes();
    private final Cache<Key, SegmentOrdinals> cache = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher((Key key, SegmentOrdinals ordinals) -> Ints.saturatedCast(ordinals.bytes()))
            .build();

    interface Loader {
        SegmentOrdinals load(LeafReader segment, long maxBytes) throws IOException;
    }

    private record Key(IndexReader.CacheKey segment, String field) {}

    SortedSetDocValues ordinals(LeafReader segment, String field, Loader loader) throws IOException {
        IndexReader.CacheHelper core = segment.getCoreCacheHelper();
        if (core == null) {
            return loader.load(segment, maxBytes).iterator();
        }
        return cache.get(new Key(core.getKey(), field), key -> {
                    core.addClosedListener(closed -> cache.invalidate(key));
                    try {
                        // The search's reader stops at its timeout, so load from the unwrapped one; otherwise a slow
                        // load might never complete.
                        return loader.load(FilterLeafReader.unwrap(segment), maxBytes);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                })
                .iterator();
    }
}
