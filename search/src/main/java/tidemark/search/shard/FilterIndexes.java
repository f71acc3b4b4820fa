package tidemark.search.shard;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PointValues;
import org.apache.lucene.index.Terms;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SegmentCache;

/**
 * Builds and caches the structures on the heap that speed up the filters of a segment's field. One is built only once
 * searches have spent about as much time without it as building takes. While one search builds it, the others do without.
 * Each node has one instance. Thread-safe.
 */
final class FilterIndexes {
    /** In smaller segments there is little to save, and they are soon merged away. */
    private static final int MIN_DOCUMENTS = 2048;

    private static final int MIN_TERMS = 2048;
    private static final int USES_BEFORE_SLICES = 8;
    private static final int USES_BEFORE_TEXT = 3;

    private final SegmentCache cache;
    private final long maxEntryBytes;

    private record Wanted(Class<?> type, String field) {}

    private record Uses(AtomicInteger count) implements Accountable {
        @Override
        public long ramBytesUsed() {
            return 0;
        }
    }

    FilterIndexes(long maxBytes) {
        this.cache = new SegmentCache(maxBytes);
        this.maxEntryBytes = maxBytes / 2;
    }

    boolean suitsSlices(int maxDoc) {
        return maxDoc >= MIN_DOCUMENTS && BitSlicedIndex.bytesFor(maxDoc) <= maxEntryBytes;
    }

    @Nullable
    BitSlicedIndex builtSlices(LeafReaderContext segment, String field) {
        return cache.getIfPresent(BitSlicedIndex.class, field, List.of(segment));
    }

    /** Records that a search could have used a field's slices, and builds them if enough searches could. */
    @Nullable
    BitSlicedIndex wantSlices(LeafReaderContext segment, String field, PointValues points) throws IOException {
        return want(
                BitSlicedIndex.class,
                segment,
                field,
                USES_BEFORE_SLICES,
                () -> new BitSlicedIndex(points, segment.reader().maxDoc()));
    }

    /** Returns the text of a field's terms, if it is cached or enough searches have asked for it. */
    @Nullable
    TermsText wantText(LeafReaderContext segment, String field, Terms terms) throws IOException {
        if (terms.size() < MIN_TERMS) {
            return null;
        }
        TermsText built = cache.getIfPresent(TermsText.class, field, List.of(segment));
        return built != null
                ? built
                : want(TermsText.class, segment, field, USES_BEFORE_TEXT, () -> TermsText.of(terms, maxEntryBytes));
    }

    private <V extends Accountable> @Nullable V want(
            Class<V> type, LeafReaderContext segment, String field, int usesBefore, IOSupplier<V> builder)
            throws IOException {
        List<LeafReaderContext> segments = List.of(segment);
        Uses uses = cache.tryGet(Uses.class, new Wanted(type, field), segments, () -> new Uses(new AtomicInteger()));
        // The count starts again, so that a structure which the cache has evicted is not rebuilt by every search.
        return uses != null && uses.count().incrementAndGet() % usesBefore == 0
                ? cache.tryGet(type, field, segments, builder)
                : null;
    }
}
