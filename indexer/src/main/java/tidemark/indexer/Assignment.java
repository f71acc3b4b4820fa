package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.History;
import tidemark.core.memory.HeapShare;
import tidemark.search.field.IndexSchemas;

/**
 * The partitions that the replica set's group has given to this indexer. The files of one that is taken away stay, so
 * that it resumes if it comes back. Any thread may look; only the indexing thread changes anything.
 */
final class Assignment implements ConsumerRebalanceListener, Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Assignment.class);

    private static final Duration REMAP_TURN = Duration.ofMillis(25);
    private static final long MAX_BUFFERED_BYTES = HeapShare.INDEXING_BUFFERS.bytes();

    private final Consumer<byte[], byte[]> consumer;
    private final Path folder;
    private final IndexSchemas schemas;
    private final History history;
    private final Map<Integer, ChangelogFollower> followers = new ConcurrentHashMap<>();
    private final Set<TopicPartition> unopened = new HashSet<>();
    private final TaskExecutor helpers = Helpers.start();

    Assignment(Consumer<byte[], byte[]> consumer, Path folder, IndexSchemas schemas, History history) {
        this.history = history;
        this.consumer = consumer;
        this.folder = folder;
        this.schemas = schemas;
    }

    Collection<ChangelogFollower> followers() {
        return followers.values();
    }

    Optional<ChangelogFollower> find(int partition) {
        return Optional.ofNullable(followers.get(partition));
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        consumer.pause(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
        unopened.addAll(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        unopened.removeAll(partitions);
        try {
            IOUtils.close(partitions.stream()
                    .map(partition -> followers.remove(partition.partition()))
                    .toList());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Gives each follower its records. One that cannot trust them is opened anew, and so rebuilds. */
    void follow(ConsumerRecords<byte[], byte[]> polled) throws IOException {
        for (ChangelogFollower follower : followers.values()) {
            List<ConsumerRecord<byte[], byte[]>> records = polled.records(follower.partition());
            if (!records.isEmpty() && follower.mayHaveMissedDeletions()) {
                onPartitionsRevoked(List.of(follower.partition()));
                onPartitionsAssigned(List.of(follower.partition()));
            } else {
                follower.follow(records, consumer);
            }
        }
    }

    /** Shares a short turn among the remaps that have documents left to copy, and says whether there were any. */
    boolean advanceRemaps() throws IOException {
        List<Rebuild> rebuilds = followers.values().stream()
                .flatMap(follower -> follower.index().rebuilds())
                .toList();
        for (Rebuild rebuild : rebuilds) {
            rebuild.copyFor(REMAP_TURN.dividedBy(rebuilds.size()));
        }
        return !rebuilds.isEmpty();
    }

    /** Outside the rebalance, since it needs the partition's leader, which may be away just then. */
    void openNewPartitions() throws IOException {
        for (TopicPartition partition : List.copyOf(unopened)) {
            try {
                LogEnd end = LogEnd.of(partition, consumer);
                Path files = folder.resolve(Integer.toString(partition.partition()));
                ChangelogFollower follower = new ChangelogFollower(partition, files, schemas, history, end, helpers);
                followers.put(partition.partition(), follower);
                unopened.remove(partition);
                consumer.seek(partition, follower.index().resumeOffset());
                consumer.resume(Set.of(partition));
            } catch (TimeoutException e) {
                LOG.debug("{} has no leader yet", partition, e);
            }
        }
    }

    /**
     * Each writer bounds its own buffer; this bounds their sum, however many partitions and shards there are. It does not
     * wait for the end of a command, since the compacted part of a changelog has none, and it shows searches nothing.
     */
    void limitBuffers() throws IOException {
        List<IndexWriter> writers = followers.values().stream()
                .flatMap(follower -> follower.index().writtenShards())
                .map(LuceneShard::writer)
                .toList();
        long buffered = writers.stream().mapToLong(IndexWriter::ramBytesUsed).sum();
        if (buffered > MAX_BUFFERED_BYTES) {
            for (IndexWriter writer : writers) {
                if (writer.ramBytesUsed() >= buffered / writers.size()) {
                    writer.flush();
                }
            }
        }
    }

    @Override
    public void close() throws IOException {
        List<ChangelogFollower> open = List.copyOf(followers.values());
        followers.clear();
        IOUtils.close(open);
    }
}
