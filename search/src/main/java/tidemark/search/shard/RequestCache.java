package tidemark.search.shard;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.lucene.index.IndexReader;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.shard.SearchStatistics;
import tidemark.core.shard.ShardId;
import tidemark.search.aggregation.tree.BucketScope;
import tidemark.search.request.SearchRequest;
import tidemark.search.script.SearchScript;

/**
 * Caches the results of the query phase. A result is returned only for the very reader that gave it, so it is never
 * stale. Many searches share a cached result, and none may modify it. Each node has one instance. Thread-safe.
 */
final class RequestCache {
    /**
     * Finds whatever may make a request depend on the time: date math, a random score, a decay function, whose origin
     * is the current time by default, and a percolation, whose saved queries may hold any of these. An escape or a
     * wrapper's Base64 counts too, because it could hide the word.
     */
    private static final Pattern MAY_READ_CLOCK =
            Pattern.compile("(?i)(?<![a-z])now|\\\\[^\"]|\"(?:random_score|gauss|exp|linear|percolate|wrapper)\":");

    private static final int BYTES_PER_ENTRY = 1024;
    private static final int BYTES_PER_STATISTIC = 192;

    /**
     * Holds everything but the reader that can change a result. The reader is in the entry instead, so that the result
     * of a new reader replaces that of the last one, however often the shard is refreshed.
     */
    private record Key(
            ShardId shard,
            long version,
            long generation,
            int position,
            BucketScope scope,
            float boost,
            String filters,
            String body,
            GlobalTermStats stats) {
        long heapBytes() {
            return 2L * (filters.length() + body.length())
                    + stats.expansions().heapBytes()
                    + (long) BYTES_PER_STATISTIC
                            * (stats.words().size() + stats.fields().size());
        }
    }

    private record Entry(WeakReference<Object> reader, ShardResult result) {}

    private final Cache<Key, Entry> entries;

    // Caffeine's own statistics would count the entry of an earlier reader as a hit.
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder evictions = new LongAdder();

    RequestCache(long maxBytes) {
        entries = Caffeine.newBuilder()
                .executor(Runnable::run)
                .maximumWeight(maxBytes)
                .weigher((Key key, Entry entry) -> Ints.saturatedCast(
                        BYTES_PER_ENTRY + key.heapBytes() + entry.result().heapBytes()))
                .evictionListener((key, entry, cause) -> evictions.increment())
                .build();
    }

    /** Returns the cached result of a request on this reader, or runs the query phase. */
    ShardResult get(ShardRequest request, IndexReader reader, Supplier<ShardResult> queryPhase) {
        Key key = keyOf(request);
        if (key == null) {
            return queryPhase.get();
        }
        IndexReader.CacheHelper helper = reader.getReaderCacheHelper();
        Object identity = helper == null ? reader : helper.getKey();
        Entry known = entries.getIfPresent(key);
        if (known != null && known.reader().refersTo(identity)) {
            hits.increment();
            return known.result();
        }
        misses.increment();
        ShardResult result = queryPhase.get();
        if (!result.timedOut()) {
            entries.put(key, new Entry(new WeakReference<>(identity), result));
        }
        return result;
    }

    SearchStatistics.CacheUse use() {
        long bytes = entries.policy().eviction().orElseThrow().weightedSize().orElseThrow();
        return new SearchStatistics.CacheUse(bytes, hits.sum(), misses.sum(), evictions.sum());
    }

    void clear(ShardId shard) {
        entries.asMap().keySet().removeIf(key -> key.shard().equals(shard));
    }

    private static boolean mayVary(String json) {
        return MAY_READ_CLOCK.matcher(json).find()
                || SearchScript.NOT_DETERMINISTIC.matcher(json).find();
    }

    /** Returns null if the request is not to be cached. */
    private static @Nullable Key keyOf(ShardRequest request) {
        SearchRequest search = request.search();
        ShardTarget target = request.target();
        IndexMetadata index = target.index();
        boolean wanted = search.requestCache()
                .orElseGet(() -> search.hits().size() == 0 && index.settings().cachesRequests());
        // A slice depends on the search's other shards, and a page of a scroll is never asked for twice.
        if (!wanted
                || search.profile()
                || request.after() != null
                || search.slice().isPresent()) {
            return null;
        }
        String body = search.body().toString();
        String filters =
                target.filters() + target.roleQuery().map(JsonNode::toString).orElse("");
        if (mayVary(body)
                || mayVary(filters)
                || index.mapping().runtimeFields().values().stream()
                        .anyMatch(field -> mayVary(String.valueOf(field.script())))) {
            return null;
        }
        return new Key(
                target.shard(),
                index.version(),
                index.generation(),
                target.position(),
                request.scope(),
                target.boost(),
                filters,
                body,
                request.agreed());
    }
}
