package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.lucene.search.TaskExecutor;
import org.jspecify.annotations.Nullable;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;
import tidemark.search.field.IndexSchemas;

/**
 * Feeds one partition's changelog records to its index, detects missing records, and tracks whether the index has
 * caught up. Only the indexing thread may feed and close it.
 *
 * <p>Every command ends with a marker record that holds its position, and Kafka's compaction drops markers before it
 * drops any deletion. So the index has missed nothing if it sees the marker of every command, starting with the last
 * one that it has stored.
 */
final class ChangelogFollower implements Closeable {
    private static final Duration OLD_CHANGE_AGE = Duration.ofHours(1);

    /** This holds the changes of any ordinary command. */
    private static final long MAX_HELD_BYTES = 2 << 20;

    private final TopicPartition partition;
    private final PartitionIndex index;

    /** The changelog's end offset when the partition was assigned. Searches are served once the index reaches it. */
    private final long initialEnd;

    /** An index that starts empty may skip compacted commands, because it holds no document that they could delete. */
    private final boolean startedEmpty;

    private boolean awaitsStoredMarker;

    /** A record that completes a remap which this copy is still building. Only this partition is paused meanwhile. */
    private @Nullable ConsumerRecord<byte[], byte[]> deferredRecord;

    /** The first records of a command whose marker a later poll will bring. */
    private List<ConsumerRecord<byte[], byte[]>> held = List.of();

    private volatile boolean serving;

    ChangelogFollower(
            TopicPartition partition, Path folder, IndexSchemas schemas, long initialEnd, TaskExecutor threadPool)
            throws IOException {
        this.partition = partition;
        this.index = PartitionIndex.open(folder, schemas, initialEnd, threadPool);
        this.initialEnd = initialEnd;
        this.startedEmpty = index.resumeOffset() == 0;
        this.awaitsStoredMarker = !startedEmpty;
    }

    /** Returns the offset at which reading must begin, which is that of the last marker that the index has stored. */
    long firstOffset() {
        return Math.max(0, index.resumeOffset() - 1);
    }

    TopicPartition partition() {
        return partition;
    }

    PartitionIndex index() {
        return index;
    }

    boolean isServing() {
        return serving;
    }

    SearchCopy state(long maxShardDocuments) {
        return new SearchCopy(
                serving,
                index.position(),
                index.flushedPosition(),
                index.backlog().delay(),
                index.reads().shards().shardsWithAtLeast(maxShardDocuments));
    }

    /**
     * Applies the records that one poll returned for this partition. The list may be empty.
     *
     * @return false if the changelog does not continue from what the index holds, so that the index must be discarded
     */
    boolean follow(List<ConsumerRecord<byte[], byte[]>> records, Consumer<byte[], byte[]> consumer) throws IOException {
        if (deferredRecord == null) {
            if (!apply(wholeCommands(records), consumer)) {
                return false;
            }
        } else if (index.apply(
                deferredRecord.offset(), ChangelogFormat.decodeKey(deferredRecord.key()), deferredRecord.value())) {
            consumer.seek(partition, deferredRecord.offset() + 1);
            consumer.resume(Set.of(partition));
            deferredRecord = null;
        }
        if (!records.isEmpty()
                && System.currentTimeMillis() - records.getFirst().timestamp() > OLD_CHANGE_AGE.toMillis()) {
            index.noteOldChanges();
        }
        index.maintain();
        long lag = consumer.currentLag(partition).orElse(0);
        // A lag of one is only the commit marker of the Kafka transaction that was just read.
        if (lag <= 1) {
            index.backlog().clear();
        } else if (!records.isEmpty()) {
            index.backlog().recordProgress(records.getLast().offset() + 1, lag);
        }
        if (!serving && !index.isInCommand() && hasReached(initialEnd, consumer)) {
            if (awaitsStoredMarker) {
                return false;
            }
            index.reads().refreshAll();
            serving = true;
        }
        return true;
    }

    /**
     * Returns the records to apply now, and holds back an incomplete command at their end. Applying that would keep the
     * partition locked until the next poll, so that no other thread could index it while this one attends to the others.
     */
    private List<ConsumerRecord<byte[], byte[]>> wholeCommands(List<ConsumerRecord<byte[], byte[]>> polled) {
        if (!serving || polled.isEmpty()) {
            return polled;
        }
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>(held);
        records.addAll(polled);
        int end = records.size();
        long bytes = 0;
        while (end > 0 && bytes <= MAX_HELD_BYTES && isDocument(records.get(end - 1))) {
            ConsumerRecord<byte[], byte[]> last = records.get(--end);
            bytes += last.key().length + (last.value() == null ? 0 : last.value().length);
        }
        end = bytes > MAX_HELD_BYTES ? records.size() : end;
        held = List.copyOf(records.subList(end, records.size()));
        return records.subList(0, end);
    }

    private static boolean isDocument(ConsumerRecord<byte[], byte[]> record) {
        return ChangelogFormat.keyOf(record.key(), record.value()).orElse(null) instanceof DocumentKey;
    }

    private boolean apply(List<ConsumerRecord<byte[], byte[]>> records, Consumer<byte[], byte[]> consumer)
            throws IOException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            ChangelogKey key =
                    ChangelogFormat.keyOf(record.key(), record.value()).orElse(null);
            if (awaitsStoredMarker) {
                if (record.offset() != firstOffset() || !isMarkerOf(index.position(), key, record)) {
                    return false;
                }
                awaitsStoredMarker = false;
            } else if (key instanceof ChangelogKey.Marker
                    && (serving || !startedEmpty)
                    && !isMarkerOf(index.position() + 1, key, record)) {
                return false;
            } else if (key != null && !index.apply(record.offset(), key, record.value())) {
                deferredRecord = record;
                held = List.of();
                consumer.pause(Set.of(partition));
                consumer.seek(partition, record.offset());
                break;
            }
        }
        return true;
    }

    private static boolean isMarkerOf(
            long position, @Nullable ChangelogKey key, ConsumerRecord<byte[], byte[]> record) {
        return key instanceof ChangelogKey.Marker
                && ChangelogFormat.decodeProgress(record.value()).position() == position;
    }

    /** After a change of leader, the consumer does not know its position until the new leader has confirmed it. */
    private boolean hasReached(long offset, Consumer<byte[], byte[]> consumer) {
        try {
            return consumer.position(partition, Duration.ZERO) >= offset;
        } catch (TimeoutException noLeaderYet) {
            return false;
        }
    }

    /** Closes the index and marks it to be rebuilt when it is next opened. */
    void discard() throws IOException {
        serving = false;
        index.discard();
    }

    @Override
    public void close() throws IOException {
        serving = false;
        index.close();
    }
}
