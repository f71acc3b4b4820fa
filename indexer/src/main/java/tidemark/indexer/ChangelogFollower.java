package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.lucene.search.TaskExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.core.log.History;
import tidemark.search.field.IndexSchemas;

/** One partition's place in the changelog: whether its index has caught up, and how far it has fallen behind since. */
final class ChangelogFollower implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(ChangelogFollower.class);

    private final TopicPartition partition;
    private final PartitionIndex index;
    private final History history;
    private LogEnd end;
    private long lastAsked;

    /** The switch of a remap that this copy is still building. The partition is paused, and the others go on. */
    private @Nullable ConsumerRecord<byte[], byte[]> heldBack;

    private volatile boolean serving;

    ChangelogFollower(
            TopicPartition partition,
            Path folder,
            IndexSchemas schemas,
            History history,
            LogEnd end,
            TaskExecutor helpers)
            throws IOException {
        this.partition = partition;
        this.index = PartitionIndex.open(folder, schemas, history, end, helpers);
        this.history = history;
        this.end = end;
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
                index.reads().shards().holdingAtLeast(maxShardDocuments));
    }

    /** Whether it has been cut off or behind for so long that deletions may have been compacted away unseen. */
    boolean mayHaveMissedDeletions() {
        return serving && !history.reaches(index.wholeUpTo(), System.currentTimeMillis());
    }

    /** Takes what one poll brought for this partition, which may be nothing. */
    void follow(List<ConsumerRecord<byte[], byte[]>> records, Consumer<byte[], byte[]> consumer) throws IOException {
        if (heldBack == null) {
            apply(records, consumer);
        } else if (index.apply(heldBack.offset(), heldBack.key(), heldBack.value())) {
            consumer.seek(partition, heldBack.offset() + 1);
            consumer.resume(Set.of(partition));
            heldBack = null;
        }
        index.maintain();
        // The one record that may be left is the marker of the transaction just read.
        if (consumer.currentLag(partition).orElse(0) <= 1) {
            index.backlog().clear();
        } else if (!records.isEmpty()) {
            index.backlog().lastedThrough(records.size(), records.getLast().timestamp());
        }
        if (!index.isInCommand() && consumer.position(partition) >= end.offset()) {
            index.holdsAllUpTo(end.time());
            if (!serving) {
                index.reads().refreshAll();
                serving = true;
            }
            renewEndIfQuiet(consumer);
        }
    }

    private void apply(List<ConsumerRecord<byte[], byte[]>> records, Consumer<byte[], byte[]> consumer)
            throws IOException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (!index.apply(record.offset(), record.key(), record.value())) {
                heldBack = record;
                consumer.pause(Set.of(partition));
                consumer.seek(partition, record.offset());
                return;
            }
        }
        if (!records.isEmpty()) {
            index.holdsAllUpTo(records.getLast().timestamp());
        }
    }

    /** Only the broker can tell a quiet partition from a silence in which deletions are being missed. */
    private void renewEndIfQuiet(Consumer<byte[], byte[]> consumer) {
        long now = System.currentTimeMillis();
        long interval = history.length().dividedBy(4).toMillis();
        if (now - Math.max(index.wholeUpTo(), lastAsked) > interval) {
            lastAsked = now;
            try {
                end = LogEnd.of(partition, consumer);
            } catch (TimeoutException e) {
                LOG.debug("{} has no leader", partition, e);
            }
        }
    }

    @Override
    public void close() throws IOException {
        serving = false;
        index.close();
    }
}
