package tidemark.search.aggregation.tree;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.IOFunction;
import tidemark.core.memory.HeapShare;
import tidemark.search.context.SegmentCache;

/**
 * Builds and caches global ordinals, which number a field's terms in order across all segments of a shard. Each node
 * has one instance, which is thread-safe.
 *
 * <p>A shard's reader may be reopened after every write, with the same large segments and a few new small ones. So the
 * work has three parts, each cached for as long as its segments are open: the {@link BaseOrdinals} of the large
 * segments, the positions of each small segment's terms among those, and the {@link AddedTerms} of all small segments.
 */
public final class GlobalOrdinals {
    /**
     * A segment is small if it has fewer documents than this many square roots of the largest one. A higher limit
     * rebuilds the base less often, but leaves more terms to merge after each reopen. A square root balances the two.
     */
    private static final int SMALL_SEGMENT_FACTOR = 4;

    /** How many optional tables of the largest allowed size would fill the cache. */
    private static final int TABLES_PER_CACHE = 8;

    private final SegmentCache cache;
    private final long maxTableBytes;

    private record SegmentField(Object segment, String field) {}

    public GlobalOrdinals() {
        this(HeapShare.GLOBAL_ORDINALS.bytes());
    }

    GlobalOrdinals(long maxBytes) {
        this.cache = new SegmentCache(maxBytes);
        this.maxTableBytes = maxBytes / TABLES_PER_CACHE;
    }

    /** Returns the terms of a field, whose doc values {@code values} opens for each segment. */
    public ShardTerms of(
            IndexReader reader,
            String field,
            IOFunction<LeafReaderContext, SortedSetDocValues> values,
            ArrayAllocator memory)
            throws IOException {
        List<LeafReaderContext> leaves = reader.leaves();
        int largest = 0;
        for (LeafReaderContext leaf : leaves) {
            largest = Math.max(largest, leaf.reader().maxDoc());
        }
        double limit = Math.min(largest, SMALL_SEGMENT_FACTOR * Math.sqrt(largest));
        List<LeafReaderContext> large = new ArrayList<>();
        List<LeafReaderContext> small = new ArrayList<>();
        for (LeafReaderContext leaf : leaves) {
            (leaf.reader().maxDoc() < limit ? small : large).add(leaf);
        }
        BaseOrdinals.Reader base = cache.get(
                        BaseOrdinals.class,
                        field,
                        large,
                        memory::checkDeadline,
                        () -> new BaseOrdinals(large, values, maxTableBytes, memory))
                .reader(large, values);
        AddedTerms added = small.isEmpty() ? AddedTerms.NONE : cache.getIfPresent(AddedTerms.class, field, leaves);
        if (added == null) {
            List<AddedTerms.Positions> positions = new ArrayList<>();
            for (LeafReaderContext leaf : small) {
                List<LeafReaderContext> sources = new ArrayList<>(large);
                sources.add(leaf);
                positions.add(cache.get(
                        AddedTerms.Positions.class,
                        new SegmentField(SegmentCache.idOf(leaf), field),
                        sources,
                        memory::checkDeadline,
                        () -> new AddedTerms.Positions(SegmentCache.idOf(leaf), values.apply(leaf), base, memory)));
            }
            added = cache.get(
                    AddedTerms.class,
                    field,
                    leaves,
                    memory::checkDeadline,
                    () -> new AddedTerms(positions, base.size()));
        }
        return new ShardTerms(
                base,
                added,
                () -> TermHashes.bytesFor(base.size()) > maxTableBytes
                        ? new TermHashes(base.size())
                        : cache.get(
                                TermHashes.class,
                                field,
                                large,
                                memory::checkDeadline,
                                () -> new TermHashes(base.size())),
                memory);
    }

    long cachedEntries() {
        return cache.size();
    }
}
