package tidemark.search.context;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.SetMultimap;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Caches values that are computed from a set of segments, whatever their order and their deletions, so that the values
 * outlive a reopened reader. An entry is dropped when any of its segments closes, or when the same value is loaded for
 * those segments and more. Thread-safe.
 */
public final class SegmentCache {
    private static final int BYTES_PER_ENTRY = 256;
    private static final int BYTES_PER_SEGMENT = 128;
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(20);

    private record Kind(Class<?> type, Object name) {}

    /** The set is immutable, and remembers its hash code. */
    private record Key(Kind kind, ImmutableSet<IndexReader.CacheKey> segments) {
        boolean supersedes(Key other) {
            return segments.size() > other.segments.size() && segments.containsAll(other.segments);
        }
    }

    private final Cache<Key, Accountable> values;

    /** The loads under way. They run outside the cache's locks, on which a closing segment would otherwise block. */
    private final Map<Key, CountDownLatch> loading = new ConcurrentHashMap<>();

    /**
     * The entries of each open segment. A listener for each entry would pile up on a segment that lives long. It is
     * guarded by this object's lock, whose holder must not call {@link #values}.
     */
    private final Map<IndexReader.CacheKey, SetMultimap<Kind, Key>> entries = new HashMap<>();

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
     * and the others wait.
     *
     * @param checkDeadline runs now and then during a wait, and ends it by throwing
     */
    public <V extends Accountable> V get(
            Class<V> type, Object name, List<LeafReaderContext> segments, Runnable checkDeadline, IOSupplier<V> loader)
            throws IOException {
        while (true) {
            V value = tryGet(type, name, segments, loader);
            if (value != null) {
                return value;
            }
            CountDownLatch load = loading.get(Objects.requireNonNull(keyOf(type, name, segments)));
            while (load != null && !Uninterruptibles.awaitUninterruptibly(load, CHECK_INTERVAL)) {
                checkDeadline.run();
            }
        }
    }

    /** Returns the cached value or loads it, but returns null at once if another thread is loading it. */
    public <V extends Accountable> @Nullable V tryGet(
            Class<V> type, Object name, List<LeafReaderContext> segments, IOSupplier<V> loader) throws IOException {
        Key key = keyOf(type, name, segments);
        if (key == null) {
            return loader.get();
        }
        Accountable value = values.getIfPresent(key);
        if (value != null) {
            return type.cast(value);
        }
        CountDownLatch load = new CountDownLatch(1);
        if (loading.putIfAbsent(key, load) != null) {
            return null;
        }
        try {
            // Another load may have ended since the first look.
            value = values.getIfPresent(key);
            if (value == null) {
                value = loader.get();
                put(key, value, segments);
            }
            return type.cast(value);
        } finally {
            loading.remove(key);
            load.countDown();
        }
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
        ImmutableSet.Builder<IndexReader.CacheKey> ids = ImmutableSet.builderWithExpectedSize(segments.size());
        for (LeafReaderContext segment : segments) {
            IndexReader.CacheHelper core = segment.reader().getCoreCacheHelper();
            if (core == null) {
                return null;
            }
            ids.add(core.getKey());
        }
        return segments.isEmpty() ? null : new Key(new Kind(type, name), ids.build());
    }

    private void put(Key key, Accountable value, List<LeafReaderContext> segments) {
        supersededBy(key).forEach(this::remove);
        values.asMap().compute(key, (same, absent) -> {
            register(key, segments);
            return value;
        });
    }

    private void remove(Key key) {
        values.asMap().computeIfPresent(key, (same, value) -> {
            unregister(key);
            return null;
        });
    }

    private synchronized Set<Key> supersededBy(Key key) {
        Set<Key> sameKind = new HashSet<>();
        for (IndexReader.CacheKey segment : key.segments()) {
            SetMultimap<Kind, Key> keys = entries.get(segment);
            if (keys != null) {
                sameKind.addAll(keys.get(key.kind()));
            }
        }
        sameKind.removeIf(other -> !key.supersedes(other));
        return sameKind;
    }

    private synchronized void register(Key key, List<LeafReaderContext> segments) {
        for (LeafReaderContext segment : segments) {
            IndexReader.CacheHelper core = segment.reader().getCoreCacheHelper();
            entries.computeIfAbsent(core.getKey(), id -> {
                        core.addClosedListener(closed -> forget(closed).forEach(this::remove));
                        return HashMultimap.create();
                    })
                    .put(key.kind(), key);
        }
    }

    private synchronized void unregister(Key key) {
        for (IndexReader.CacheKey segment : key.segments()) {
            SetMultimap<Kind, Key> keys = entries.get(segment);
            if (keys != null) {
                keys.remove(key.kind(), key);
            }
        }
    }

    /** Stops tracking a closed segment, and returns its entries. */
    private synchronized Collection<Key> forget(IndexReader.CacheKey closed) {
        return Objects.requireNonNull(entries.remove(closed)).values();
    }
}
