package tidemark.search.aggregation.tree;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.primitives.Ints;
import java.io.IOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.OrdinalMap;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.packed.PackedInts;
import tidemark.core.memory.HeapShare;

/**
 * Builds and caches global ordinals, which number a field's terms across all segments of a shard. An entry is dropped
 * when the shard's reader closes. Each node has one instance, which is thread-safe.
 */
public final class GlobalOrdinals {

    private record Place(IndexReader.CacheKey reader, String field) {}

    private final Cache<Place, OrdinalMap> maps = Caffeine.newBuilder()
            .maximumWeight(HeapShare.GLOBAL_ORDINALS.bytes())
            .<Place, OrdinalMap>weigher((place, map) -> Ints.saturatedCast(map.ramBytesUsed()))
            .executor(Runnable::run)
            .build();

    /** Returns the ordinal map of a field, whose doc values {@code segments} opens for each segment. */
    public OrdinalMap of(
            IndexReader reader,
            String field,
            IOFunction<LeafReaderContext, SortedSetDocValues> segments,
            ArrayAllocator memory)
            throws IOException {
        IndexReader.CacheHelper lifetime = reader.getReaderCacheHelper();
        if (lifetime == null) {
            return build(reader, segments, memory);
        }
        Place place = new Place(lifetime.getKey(), field);
        // Searches that miss at the same time each build the map, rather than wait for one another.
        OrdinalMap map = maps.getIfPresent(place);
        if (map == null) {
            map = build(reader, segments, memory);
            maps.put(place, map);
            lifetime.addClosedListener(new Eviction(maps, place));
        }
        return map;
    }

    private static OrdinalMap build(
            IndexReader reader, IOFunction<LeafReaderContext, SortedSetDocValues> segments, ArrayAllocator memory)
            throws IOException {
        SortedSetDocValues[] values = new SortedSetDocValues[reader.leaves().size()];
        for (LeafReaderContext leaf : reader.leaves()) {
            values[leaf.ord] = segments.apply(leaf);
            memory.charge(values[leaf.ord].getValueCount() * Integer.BYTES);
        }
        return OrdinalMap.build(null, values, PackedInts.DEFAULT);
    }

    /**
     * Drops a cached map when its reader closes. Listeners for the same key are equal, so the reader keeps only one
     * however often the map is rebuilt.
     */
    private record Eviction(Cache<Place, OrdinalMap> maps, Place place) implements IndexReader.ClosedListener {
        @Override
        public void onClose(IndexReader.CacheKey reader) {
            maps.invalidate(place);
        }
    }
}
