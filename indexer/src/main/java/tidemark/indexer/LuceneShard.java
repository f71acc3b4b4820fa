package tidemark.indexer;

import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import org.apache.lucene.document.Document;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.StandardDirectoryReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.NoLockFactory;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.memory.HeapShare;
import tidemark.core.shard.RecentChanges;
import tidemark.core.shard.ShardStatistics;
import tidemark.core.write.StoredDocument;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.ShardAnalyzer;
import tidemark.search.query.SavedQueryAnalyzer;
import tidemark.search.shard.ShardReader;
import tidemark.search.shard.WorkMeter;

/**
 * The Lucene index of one shard. Writes, refreshes and commits need the partition's {@link CommandBoundaryLock}.
 * Readers and merges do not. Closing drops uncommitted changes, which the changelog can supply again.
 */
final class LuceneShard implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(LuceneShard.class);
    private static final String OFFSET = "changelog_offset";
    private static final String POSITION = "position";
    private static final String OVERFLOWED = "overflowed";
    private static final String OLD_CHANGES_AT = "old_changes_at";
    private static final long NOTHING_UNSEEN = Long.MAX_VALUE;
    private static final double RAM_BUFFER_MB = 64;
    private static final long LARGE_BUFFER_BYTES = 4 << 20;

    private static final long MAX_DOCUMENT_HEAP_BYTES = HeapShare.REQUESTS.bytes() / 2;
    private static final Duration CATCH_UP_WAIT = Duration.ofSeconds(2);

    /** The changelog offset of a change, and the position of the earliest command that can have made it. */
    record ChangePosition(long offset, long position) {}

    private final SmallFileDirectory directory;
    private final ShardAnalyzer analyzer;
    private final ErasingMergePolicy merges;
    private final IndexWriter writer;
    private final ShardReaderManager readers;
    private final Lock catchUpLock = new ReentrantLock(true);
    private final AtomicLong wanted = new AtomicLong(-1);
    private final ShardMemory memory;
    private final MaintenanceSchedule schedule = new MaintenanceSchedule(System.nanoTime());
    private final WorkMeter indexed = new WorkMeter();
    private final WorkMeter deleted = new WorkMeter();
    private final WorkMeter refreshes = new WorkMeter();
    private final WorkMeter flushes = new WorkMeter();

    private IndexSchema schema;
    private long offset = -1;
    private volatile long aheadTo = -1;
    private long lastChange = -1;
    private volatile boolean overflowed;
    private volatile long firstUnseenPosition = NOTHING_UNSEEN;

    LuceneShard(Path folder, IndexSchema schema, IndexWriterConfig.OpenMode mode) throws IOException {
        this.schema = schema;
        analyzer = new ShardAnalyzer(schema);
        // The lock on the data folder keeps other processes out. A lock file would be checked at every file operation.
        directory =
                new SmallFileDirectory(FSDirectory.open(folder, NoLockFactory.INSTANCE), ShardMemory::mayCacheSegment);
        merges = new ErasingMergePolicy(
                new VectorMergePolicy(new SmallSegmentMergePolicy(), HeapShare.VECTOR_GRAPH.bytes()),
                folder.toFile()::getUsableSpace,
                InstantSource.system());
        IndexWriter opened = null;
        try {
            opened = new IndexWriter(
                    directory,
                    schema.writerConfig(analyzer)
                            .setSimilarity(analyzer.similarity())
                            .setOpenMode(mode)
                            .setRAMBufferSizeMB(RAM_BUFFER_MB)
                            .setMergePolicy(merges)
                            .setMaxFullFlushMergeWaitMillis(0)
                            .setCommitOnClose(false));
            readCommitData(opened);
            readers = new ShardReaderManager(opened, () -> lastChange);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeWhileHandlingException(opened, directory);
            throw e;
        }
        writer = opened;
        memory = new ShardMemory(writer, directory);
        countMemory();
    }

    private void readCommitData(IndexWriter opened) {
        Map<String, String> stored = ImmutableMap.copyOf(opened.getLiveCommitData());
        overflowed = stored.containsKey(OVERFLOWED);
        offset = Long.parseLong(stored.getOrDefault(OFFSET, "-1"));
        lastChange = Long.parseLong(stored.getOrDefault(POSITION, "-1"));
        aheadTo = lastChange;
        merges.setOldChangesAt(Long.parseLong(stored.getOrDefault(OLD_CHANGES_AT, "0")));
    }

    /** Returns Lucene's writer, for merges and for reading changes that searches do not see yet. */
    IndexWriter writer() {
        return writer;
    }

    void use(IndexSchema latest) {
        schema = latest;
        analyzer.use(latest);
    }

    /** Whether this change is in the index already. */
    boolean contains(ChangePosition changePosition) {
        return changePosition.offset() <= offset || changePosition.position() <= aheadTo;
    }

    /**
     * Returns whether a document was dropped because the shard reached Lucene's document limit. Writes are refused well
     * before that limit, so this takes a remap that multiplies nested documents, or very many writes while no indexer
     * reported the shard's size.
     */
    boolean hasOverflowed() {
        return overflowed;
    }

    Failure overflow() {
        return ErrorType.ILLEGAL_ARGUMENT.failure(
                "a shard of [" + schema.metadata().name() + "] has more documents than Lucene's limit of "
                        + IndexWriter.MAX_DOCS + ", nested ones included, and cannot be searched; no document is lost");
    }

    void markOverflowed() {
        overflowed = true;
        LOG.error(overflow().reason());
    }

    long aheadTo() {
        return aheadTo;
    }

    /** Applies changes before they arrive through the changelog, and skips those that have arrived meanwhile. */
    void applyAhead(List<RecentChanges.Change> changes, long after, long upTo, PendingWrites pending, boolean mayShare)
            throws IOException {
        for (RecentChanges.Change change : changes) {
            if (change.position() > after) {
                applyLater(
                        new ChangePosition(offset, change.position()),
                        change.id(),
                        change.document(),
                        change.isFirst(),
                        pending);
            }
        }
        try {
            pending.runOnOwnThread(mayShare);
        } catch (IOException | RuntimeException e) {
            // Half of a command must be neither searched nor committed. The closed writer stops the indexing thread.
            LOG.error("Could not index into [{}]", schema.metadata(), e);
            IOUtils.closeWhileHandlingException(writer::rollback);
            throw e;
        }
        aheadTo = upTo;
    }

    /**
     * Runs the work of reaching a position, one thread at a time. It is given the highest position that anyone waits
     * for, so that those who wait behind it find their work done. It does nothing if the thread ahead is stuck.
     */
    void catchUp(long position, LongConsumer work) {
        wanted.accumulateAndGet(position, Math::max);
        if (Uninterruptibles.tryLockUninterruptibly(catchUpLock, CATCH_UP_WAIT)) {
            try {
                work.accept(wanted.get());
            } finally {
                catchUpLock.unlock();
            }
        }
    }

    /** Indexes the document, or deletes the id if the document is null. */
    void apply(ChangePosition changePosition, String id, @Nullable StoredDocument document) throws IOException {
        write(id, document, false);
        changed(changePosition, sizeOf(id, document));
    }

    /** Queues the work of {@link #apply}. The pending writes must run before the partition's lock is released. */
    void applyLater(
            ChangePosition changePosition,
            String id,
            @Nullable StoredDocument document,
            boolean isFirst,
            PendingWrites pending) {
        int size = sizeOf(id, document);
        pending.add(id, size, () -> write(id, document, isFirst));
        changed(changePosition, size);
    }

    ShardReader acquire() throws IOException {
        return readers.acquire();
    }

    /** Whether searches see every change that has been applied up to the position. Needs no lock. */
    boolean shows(long position) {
        return position < firstUnseenPosition;
    }

    void noteWaitingSearch() {
        schedule.noteWaitingSearch(System.nanoTime());
    }

    boolean isAwaitedBySearches() {
        return schedule.isAwaitedBySearches(System.nanoTime());
    }

    /** Notes a search, and returns whether it must make up for a periodic refresh that was put off. */
    boolean noteSearch() {
        return schedule.noteSearch(System.nanoTime());
    }

    void refreshIfDue(long nowNanos, Duration erasureInterval, TaskExecutor threads) throws IOException {
        if (schedule.takeRefreshTurn(settings(), hasLargeBuffer(), erasureInterval, nowNanos)) {
            refresh(threads);
        }
    }

    /**
     * Refreshes the shard. Each thread that has indexed has its own buffer, so large buffers are first flushed in
     * parallel.
     */
    void refresh(TaskExecutor threads) throws IOException {
        long start = System.nanoTime();
        if (hasLargeBuffer()) {
            threads.invokeAll(
                    Collections.<Callable<Boolean>>nCopies(IndexingThreadPool.COUNT + 1, writer::flushNextBuffer));
        }
        reopen(start);
    }

    void refresh() throws IOException {
        reopen(System.nanoTime());
    }

    private boolean hasLargeBuffer() {
        return writer.ramBytesUsed() > LARGE_BUFFER_BYTES;
    }

    private void reopen(long start) throws IOException {
        readers.maybeRefreshBlocking();
        firstUnseenPosition = NOTHING_UNSEEN;
        schedule.noteRefresh(start);
        refreshes.recordSince(start);
        countMemory();
    }

    /** Returns whether the shard has no refresh or merge to attend to soon. A commit may still become due. */
    boolean isQuiet() {
        return (!schedule.hasUnseenChanges() || settings().refreshInterval().isNegative()) && !memory.isMerging();
    }

    boolean isCommitted() {
        return schedule.uncommittedOperations() == 0;
    }

    boolean isDueForCommit(long nowNanos, Duration erasureInterval) {
        return schedule.isDueForCommit(settings(), erasureInterval, nowNanos);
    }

    /** Syncs the segments that searches see, so that a commit has little left to do. Needs no lock. */
    void syncSegments() throws IOException {
        try (ShardReader lease = acquire()) {
            directory.sync(
                    ((StandardDirectoryReader) lease.reader()).getSegmentInfos().files(false));
        }
    }

    void commit() throws IOException {
        if (isCommitted() && !writer.hasUncommittedChanges()) {
            return;
        }
        long start = System.nanoTime();
        Map<String, String> data = new HashMap<>();
        data.put(OFFSET, Long.toString(offset));
        data.put(POSITION, Long.toString(lastChange));
        if (overflowed) {
            data.put(OVERFLOWED, "true");
        }
        if (merges.oldChangesAt() > 0) {
            data.put(OLD_CHANGES_AT, Long.toString(merges.oldChangesAt()));
        }
        writer.setLiveCommitData(data.entrySet());
        writer.commit();
        schedule.noteCommit();
        flushes.recordSince(start);
        countMemory();
    }

    /** Notes that changes which were made long ago have just been applied. */
    void noteOldChanges() {
        merges.setOldChangesAt(System.currentTimeMillis());
    }

    /**
     * Starts the merges that have become due, and moves searches and the commit of a quiet shard on to the result of
     * those that have ended. Until then, the segments that they replaced still take disk space and search time.
     */
    void maintainSegments(long nowNanos, Duration erasureInterval) throws IOException {
        if (!schedule.takeMergeTurn(nowNanos)) {
            return;
        }
        merges.setInterval(erasureInterval);
        // Some merges wait for their time or for another shard's merge, and nothing else would ask for them again.
        writer.maybeMerge();
        if (schedule.hasUnseenChanges()) {
            return;
        }
        readers.maybeRefreshBlocking();
        if (isCommitted() && writer.getMergingSegments().isEmpty()) {
            commit();
        }
        countMemory();
    }

    /** Merges an idle shard to one segment when segments use too much heap, since each costs memory for every field. */
    void mergeIfIdle(long nowNanos) throws IOException {
        if (!memory.isMerging()) {
            if (schedule.isIdle(nowNanos) && memory.tryStartMerge()) {
                writer.forceMerge(1, false);
            }
        } else if (!writer.hasPendingMerges() && writer.getMergingSegments().isEmpty()) {
            memory.endMerge();
            if (schedule.isSettled()) {
                refresh();
                commit();
            }
        }
    }

    private void countMemory() throws IOException {
        try (ShardReader lease = acquire()) {
            memory.count(lease.reader());
        }
    }

    ShardStatistics statistics() throws IOException {
        try (ShardReader lease = acquire()) {
            return new ShardStatistics(
                    SegmentStatistics.of(lease.reader(), directory),
                    SegmentStatistics.sizeOf(directory),
                    indexed.total(),
                    deleted.total(),
                    refreshes.total(),
                    flushes.total(),
                    schedule.uncommittedOperations(),
                    schedule.uncommittedBytes());
        }
    }

    @Override
    public void close() throws IOException {
        memory.close();
        IOUtils.close(readers, writer, merges::endTurn, directory, analyzer);
    }

    /**
     * Writes one change to Lucene. Several threads may call this at once, for different ids.
     *
     * @param isFirst whether the id is new, which spares Lucene a search of every segment for an older version
     */
    private void write(String id, @Nullable StoredDocument document, boolean isFirst) throws IOException {
        long start = System.nanoTime();
        if (document == null) {
            writer.deleteDocuments(IndexSchema.idTerm(id));
            deleted.recordSince(start);
            memory.limitBuffers();
            return;
        }
        try {
            ShardMemory.withRoomFor(
                    schema.indexingCostShare(document.source()),
                    () -> replace(
                            isFirst ? null : IndexSchema.idTerm(id),
                            SavedQueryAnalyzer.withRequirements(
                                    schema, schema.documents(id, document, fieldsToLeaveOut(id, document)))));
        } catch (RuntimeException e) {
            // The document was validated, so this is a bug. It must not stall the shard or leave an older version
            // visible.
            LOG.error("Indexed [{}] of [{}] without its fields", id, schema.metadata(), e);
            replace(IndexSchema.idTerm(id), List.of(schema.documentWithoutFields(id, document)));
        }
        indexed.recordSince(start);
        memory.limitBuffers();
    }

    /**
     * Returns the fields that are too costly to index, which the document's {@code _ignored} then lists. A document
     * that was stored without a check of its cost may need more heap than there is, and would crash the node at every
     * start.
     */
    private Set<String> fieldsToLeaveOut(String id, StoredDocument document) {
        Set<String> fields = schema.fieldsBeyond(MAX_DOCUMENT_HEAP_BYTES, document.source());
        if (!fields.isEmpty()) {
            LOG.warn(
                    "Searches will not find [{}] of [{}] by {}: indexing those fields takes more memory than this node has",
                    id,
                    schema.metadata(),
                    fields);
        }
        return fields;
    }

    private static int sizeOf(String id, @Nullable StoredDocument document) {
        return document == null ? id.length() : document.source().size();
    }

    private void replace(@Nullable Term older, List<Document> block) throws IOException {
        if (overflowed || tryReplace(older, block)) {
            return;
        }
        writer.forceMergeDeletes();
        // forceMergeDeletes does not wait for merges that were already running.
        ((ConcurrentMergeScheduler) writer.getConfig().getMergeScheduler()).sync();
        if (!tryReplace(older, block)) {
            markOverflowed();
        }
    }

    private boolean tryReplace(@Nullable Term older, List<Document> block) throws IOException {
        try {
            writer.updateDocuments(older, block);
            return true;
        } catch (IllegalArgumentException e) {
            // Lucene has no exception class for its limit, and stays usable after this one.
            if (!String.valueOf(e.getMessage()).startsWith("number of documents in the index cannot exceed")) {
                throw e;
            }
            return false;
        }
    }

    private void changed(ChangePosition changePosition, int bytes) {
        schedule.noteChange(bytes, System.nanoTime());
        offset = Math.max(offset, changePosition.offset());
        lastChange = Math.max(lastChange, changePosition.position());
        firstUnseenPosition = Math.min(firstUnseenPosition, changePosition.position());
    }

    private IndexSettings settings() {
        return schema.metadata().settings();
    }
}
