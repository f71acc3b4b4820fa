package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.search.field.IndexSchemas;

/** One partition's place in the changelog: whether its index has caught up, and how far it has fallen behind since. */
final class ChangelogFollower implements Closeable {
    private final TopicPartition partition;
    private final PartitionIndex index;
    private final long endAtStart;
    private volatile boolean serving;
    private volatile Duration delay = Duration.ZERO;

    ChangelogFollower(TopicPartition partition, Path folder, IndexSchemas schemas, long endAtStart) throws IOException {
        this.partition = partition;
        this.index = PartitionIndex.open(folder, schemas, endAtStart);
        this.endAtStart = endAtStart;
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

    SearchCopy state() {
        return new SearchCopy(serving, index.position(), index.flushedPosition(), delay);
    }

    /** Takes what one poll brought for this partition, which may be nothing. */
    void follow(List<ConsumerRecord<byte[], byte[]>> records, Consumer<byte[], byte[]> consumer) throws IOException {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            index.apply(record.offset(), record.key(), record.value());
        }
        index.maintain();
        // The one record that may be left is the marker of the transaction just read.
        if (consumer.currentLag(partition).orElse(0) <= 1) {
            delay = Duration.ZERO;
        } else if (!records.isEmpty()) {
            delay = Duration.ofMillis(
                    System.currentTimeMillis() - records.getLast().timestamp());
        }
        if (!serving && !index.isInCommand() && consumer.position(partition) >= endAtStart) {
            index.refreshAll();
            serving = true;
        }
    }

    @Override
    public void close() throws IOException {
        serving = false;
        index.close();
    }
}
