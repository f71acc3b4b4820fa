package tidemark.search.aggregation.tree;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.IOSupplier;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SegmentCache;

/**
 * Builds and caches the {@link DecodedColumn}s of the fields that aggregations read most. One is built only once
 * searches have spent about as much time without it as building takes. While one search builds it, the others do
 * without. Each node has one instance. Thread-safe.
 *
 * <p>A column takes memory while it is built, and a search holds it even if the cache does not keep it. Searches share an
 * allowance for that, apart from their own budget, so that a search which finds no room reads doc values and does not fail.
 */
public final class DecodedColumns {
    /** In smaller segments there is little to save, and they are soon merged away. */
    private static final int MIN_DOCUMENTS = 1024;

    /** Decoding a column takes as long as reading it this many times. */
    private static final int READS_BEFORE_DECODING = 4;

    private static final int LARGEST_COLUMNS_PER_CACHE = 4;

    private static final int ALLOWANCES_PER_CACHE = 2;

    private final SegmentCache cache;
    private final long maxColumnBytes;
    private final int allowanceBytes;
    private final Semaphore allowance;

    /** Counts the documents that searches have read of a column which is not decoded. */
    public static final class Usage implements Accountable {
        private final AtomicLong read = new AtomicLong();
        private final AtomicLong due;

        private Usage(int maxDoc) {
            due = new AtomicLong((long) READS_BEFORE_DECODING * maxDoc);
        }

        public void add(int documents) {
            read.addAndGet(documents);
        }

        private boolean isDue() {
            return read.get() >= due.get();
        }

        /** Each try doubles the wait for the next, so that little time goes into a column that the cache does not keep. */
        private boolean startDecoding() {
            long threshold = due.get();
            long documents = read.get();
            return documents >= threshold && due.compareAndSet(threshold, 2 * documents);
        }

        @Override
        public long ramBytesUsed() {
            return 0;
        }
    }

    public DecodedColumns(long maxBytes) {
        this.cache = new SegmentCache(maxBytes);
        this.maxColumnBytes = maxBytes / LARGEST_COLUMNS_PER_CACHE;
        this.allowanceBytes = Ints.saturatedCast(maxBytes / ALLOWANCES_PER_CACHE);
        this.allowance = new Semaphore(allowanceBytes);
    }

    public Lease lease() {
        return new Lease();
    }

    private boolean fitsUngrouped(int maxDoc) {
        return (long) maxDoc * Long.BYTES <= maxColumnBytes;
    }

    private @Nullable DecodedColumn decode(IOSupplier<? extends DecodedColumn.Source> source, int maxDoc)
            throws IOException {
        DecodedColumn grouped = DecodedColumn.grouped(source.get(), maxDoc);
        return grouped == null && fitsUngrouped(maxDoc) ? DecodedColumn.ungrouped(source.get(), maxDoc) : grouped;
    }

    /** In a small heap the estimate may exceed the whole allowance. Such a column is decoded only while no other is. */
    private int bytesToDecode(int maxDoc) {
        long ungrouped = fitsUngrouped(maxDoc) ? DecodedColumn.bytesUngrouped(maxDoc) : 0;
        return (int) Math.min(allowanceBytes, Math.max(DecodedColumn.bytesToGroup(maxDoc), ungrouped));
    }

    /** One search's use of the cache. What it decodes counts against the allowance until it is closed. Not thread-safe. */
    public final class Lease implements AutoCloseable {
        private int heldBytes;

        private Lease() {}

        /** Whether a segment is of a size whose columns may be decoded. */
        public boolean suits(LeafReaderContext segment) {
            int maxDoc = segment.reader().maxDoc();
            return maxDoc >= MIN_DOCUMENTS
                    && (long) maxDoc * DecodedColumn.MIN_BYTES_PER_DOC <= maxColumnBytes
                    && segment.reader().getCoreCacheHelper() != null;
        }

        /** Returns a cached column. Its {@code name} must stand for the same codes in every search of the segment. */
        public @Nullable DecodedColumn get(Object name, LeafReaderContext segment) {
            return cache.getIfPresent(DecodedColumn.class, name, List.of(segment));
        }

        public @Nullable Usage usage(Object name, LeafReaderContext segment) throws IOException {
            return cache.tryGet(
                    Usage.class,
                    name,
                    List.of(segment),
                    () -> new Usage(segment.reader().maxDoc()));
        }

        /** Decodes and caches a column, if it has been read often enough, is small enough, and the allowance has room. */
        public @Nullable DecodedColumn decodeIfDue(
                Object name, LeafReaderContext segment, Usage usage, IOSupplier<? extends DecodedColumn.Source> source)
                throws IOException {
            int maxDoc = segment.reader().maxDoc();
            int reserved = bytesToDecode(maxDoc);
            if (!usage.isDue() || !allowance.tryAcquire(reserved)) {
                return null;
            }
            int kept = 0;
            try {
                DecodedColumn column = usage.startDecoding() ? decode(source, maxDoc) : null;
                if (column == null) {
                    return null;
                }
                kept = (int) Math.min(reserved, column.ramBytesUsed());
                return cache.tryGet(DecodedColumn.class, name, List.of(segment), () -> column);
            } finally {
                heldBytes += kept;
                allowance.release(reserved - kept);
            }
        }

        @Override
        public void close() {
            if (heldBytes > 0) {
                allowance.release(heldBytes);
                heldBytes = 0;
            }
        }
    }
}
