package tidemark.indexer;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.util.IORunnable;
import org.jspecify.annotations.Nullable;
import tidemark.core.catalog.CatalogFootprint;
import tidemark.core.memory.HeapShare;

/**
 * Accounts for the heap that one open shard uses, and enforces limits on the total of all shards in the process. Lucene
 * bounds only the buffer of each writer, so many shards together could exhaust the heap. Any thread may call.
 */
final class ShardMemory implements AutoCloseable {
    private static final long MAX_BUFFERED_BYTES = HeapShare.INDEXING_BUFFERS.bytes();
    private static final long MAX_EXTRA_SEGMENT_BYTES = HeapShare.EXTRA_SEGMENTS.bytes();

    private static final Set<ShardMemory> OPEN = ConcurrentHashMap.newKeySet();
    private static final AtomicLong ALL_BUFFERED = new AtomicLong();
    private static final AtomicLong ALL_CACHED = new AtomicLong();
    private static final AtomicLong ALL_EXTRA_SEGMENTS = new AtomicLong();
    private static final AtomicReference<@Nullable ShardMemory> MERGING = new AtomicReference<>();

    /** Documents that are being indexed at once may together cost as much as the costliest one, in these parts. */
    private static final int COST_PARTS = 16;

    private static final Semaphore FREE_COST_PARTS = new Semaphore(COST_PARTS, true);

    private final IndexWriter writer;
    private final SmallFileDirectory directory;
    private final AtomicLong buffered = new AtomicLong();
    private final AtomicLong cached = new AtomicLong();
    private final AtomicLong extraSegments = new AtomicLong();

    ShardMemory(IndexWriter writer, SmallFileDirectory directory) {
        this.directory = directory;
        this.writer = writer;
        OPEN.add(this);
    }

    /** Indexes a document once there is heap for it, given its share of the limit for one. Cheap ones never wait. */
    static void withRoomFor(double costShare, IORunnable indexing) throws IOException {
        int parts = (int) (costShare * COST_PARTS);
        if (parts == 0) {
            indexing.run();
            return;
        }
        FREE_COST_PARTS.acquireUninterruptibly(parts);
        try {
            indexing.run();
        } finally {
            FREE_COST_PARTS.release(parts);
        }
    }

    /** Whether one more small segment may stay on the heap until its shard commits. */
    static boolean mayCacheSegment() {
        return ALL_CACHED.get() < MAX_BUFFERED_BYTES / 8;
    }

    /**
     * Flushes the larger buffers of all shards if their total is over the limit. Call it after each write. Searches see
     * no change.
     */
    void limitBuffers() throws IOException {
        countBuffer();
        if (ALL_BUFFERED.get() + ALL_CACHED.get() <= MAX_BUFFERED_BYTES) {
            return;
        }
        List<ShardMemory> holders =
                OPEN.stream().filter(shard -> shard.buffered.get() > 0).toList();
        long mean = ALL_BUFFERED.get() / Math.max(1, holders.size());
        for (ShardMemory shard : holders) {
            if (shard.buffered.get() >= mean) {
                shard.flush();
            }
        }
    }

    /** Measures the shard again. Call it after a refresh or a commit, with the reader that searches now get. */
    void count(IndexReader reader) {
        long fields = 0;
        long mostFields = 0;
        for (LeafReaderContext segment : reader.leaves()) {
            int count = segment.reader().getFieldInfos().size();
            fields += count;
            mostFields = Math.max(mostFields, count);
        }
        set(extraSegments, ALL_EXTRA_SEGMENTS, (fields - mostFields) * CatalogFootprint.BYTES_PER_SEGMENT_FIELD);
        countBuffer();
    }

    /**
     * Returns whether this shard should now be merged to one segment. That is so when all segments together use too
     * much heap, and this shard uses at least an equal share of the limit. Only one shard merges at a time, until
     * {@link #endMerge}.
     */
    boolean tryStartMerge() {
        return ALL_EXTRA_SEGMENTS.get() > MAX_EXTRA_SEGMENT_BYTES
                && extraSegments.get() * OPEN.size() >= MAX_EXTRA_SEGMENT_BYTES
                && MERGING.compareAndSet(null, this);
    }

    boolean isMerging() {
        return equals(MERGING.get());
    }

    void endMerge() {
        MERGING.compareAndSet(this, null);
    }

    @Override
    public void close() {
        OPEN.remove(this);
        endMerge();
        set(buffered, ALL_BUFFERED, 0);
        set(cached, ALL_CACHED, 0);
        set(extraSegments, ALL_EXTRA_SEGMENTS, 0);
    }

    private void flush() throws IOException {
        try {
            writer.flush();
            countBuffer();
        } catch (AlreadyClosedException e) {
            set(buffered, ALL_BUFFERED, 0);
        }
    }

    private void countBuffer() {
        set(buffered, ALL_BUFFERED, writer.ramBytesUsed());
        set(cached, ALL_CACHED, directory.bytesInMemory());
    }

    private static void set(AtomicLong part, AtomicLong sum, long bytes) {
        sum.addAndGet(bytes - part.getAndSet(bytes));
    }
}
