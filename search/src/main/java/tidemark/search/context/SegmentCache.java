package tidemark.search.context;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Caches values that are computed from a set of segments, whatever their order and their deletions, so that the values
 * outlive a reopened reader. An entry is dropped when any of its segments closes. Thread-safe.
 */
public final class SegmentCache {
    private static final int BYTES_PER_ENTRY = 256;
    private static final int BYTES_PER_SEGMENT = 128;

    private record Key(Class<?> type, Object name, Set<IndexReader.CacheKey> segments) {}

    private final Cache<Key, Accountable> values;

    /** The entries of each open segment. A listener for each entry would pile up on a segment that lives long. */
    private final Map<IndexReader.CacheKey, Set<Key>> entries = new ConcurrentHashMap<>();

    public SegmentCache(long maxBytes) {
        values = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((Key key, Accountable value) -> Ints.saturatedCast(BYTES_PER_ENTRY
                        + (long) BYTES_PER_SEGMENT * key.segments().size()
                        + value.ramBytesUsed()))
                .evictionListener((@Nullable Key key, @Nullable Accountable value, RemovalCause cause) ->
                        unregister(Objects.requireNonNull(key)))
                .build();
    }

    /** Returns an object that identifies a segment in every reader that has it. */
    public static Object idOf(LeafReaderContext segment) {
        IndexReader.CacheHelper core = segment.reader().getCoreCacheHelper();
        return core == null ? segment : core.getKey();
    }

    /**
     * Returns the value of this type and name for the segments. Of the threads that miss at the same time, one loads it
     * and the others wait. The loader must not use this cache.
     */
    public <V extends Accountable> V get(
            Class<V> type, Object name, List<LeafReaderContext> segments, IOSupplier<V> loader) throws IOException {
        Key wanted = keyOf(type, name, segments);
        if (wanted == null) {
            return loader.get();
        }
        return type.cast(values.get(wanted, key -> {
            try {
                V value = loader.get();
                segments.forEach(segment -> register(segment, key));
                return value;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
    }

    public <V extends Accountable> @Nullable V getIfPresent(
            Class<V> type, Object name, List<LeafReaderContext> segments) {
        Key key = keyOf(type, name, segments);
        return key == null ? null : type.cast(values.getIfPresent(key));
    }

    public long size() {
        return values.estimatedSize();
    }

    /** Returns null if the value cannot be cached, because nothing would tell when to drop it. */
    private static @Nullable Key keyOf(Class<?> type, Object name, List<LeafReaderContext> segments) {
        Set<IndexReader.CacheKey> ids = HashSet.newHashSet(segments.size());
        for (LeafReaderContext segment : segments) {
            IndexReader.CacheHelper core = segment.reader().getCoreCacheHelper();
            if (core == null) {
                return null;
            }
            ids.add(core.getKey());
        }
        return ids.isEmpty() ? null : new Key(type, name, ids);
    }

    private void register(LeafReaderContext segment, Key key) {
        IndexReader.CacheHelper core = segment.reader().getCoreCacheHelper();
        Set<Key> created = ConcurrentHashMap.newKeySet();
        Set<Key> known = entries.putIfAbsent(core.getKey(), created);
        if (known == null) {
            core.addClosedListener(this::drop);
        }
        (known == null ? created : known).add(key);
    }

    private void unregister(Key key) {
        for (IndexReader.CacheKey segment : key.segments()) {
            Set<Key> keys = entries.get(segment);
            if (keys != null) {
                keys.remove(key);
            }
        }
    }

    private void drop(IndexReader.CacheKey closed) {
        for (Key key : Objects.requireNonNull(entries.remove(closed))) {
            values.invalidate(key);
            unregister(key);
        }
    }
}
