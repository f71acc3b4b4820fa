package tidemark.indexer;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOUtils;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Topics;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardStatistics;
import tidemark.search.field.IndexSchemas;
import tidemark.search.shard.ShardReader;
import tidemark.search.shard.ShardReaders;

/**
 * Indexes every partition of the changelog, on one thread that starts when it is made. A partition is served once it
 * has caught up with where the changelog ended then. Any failure of that thread, such as a full disk, stops it and
 * goes to {@code onFatalFailure}. Closing commits what has been indexed.
 */
public final class Indexer implements ShardIndexers, ShardReaders, AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(50);

    /** Where the changelog is, and where its Lucene indices go. */
    public record Settings(Map<String, Object> connection, Topics topics, int partitions, Path folder) {}

    private final KafkaConsumer<byte[], byte[]> consumer;
    private final List<ChangelogFollower> followers = new ArrayList<>();
    private final Thread thread;

    public Indexer(Settings settings, IndexSchemas schemas, Consumer<Throwable> onFatalFailure) throws IOException {
        consumer = new KafkaConsumer<>(config(settings), new ByteArrayDeserializer(), new ByteArrayDeserializer());
        try {
            open(settings, schemas);
        } catch (IOException | RuntimeException e) {
            IOUtils.closeWhileHandlingException(followers);
            consumer.close();
            throw e;
        }
        thread = Thread.ofPlatform()
                .name("indexer")
                .uncaughtExceptionHandler((stopped, failure) -> onFatalFailure.accept(failure))
                .start(this::run);
    }

    @Override
    public ShardReader acquire(ShardId shard) {
        Optional<LuceneShard> found = serving(shard).find(shard);
        try {
            return found.isPresent() ? found.get().acquire() : ShardReader.empty();
        } catch (AlreadyClosedException e) {
            throw ErrorType.INDEX_NOT_FOUND.exception("the index was deleted during the search");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void refresh(ShardId shard, long position) {
        indexOf(shard).refresh(shard, position);
    }

    @Override
    public void flush(ShardId shard, long position) {
        indexOf(shard).flush(position);
    }

    @Override
    public void forceMerge(ShardId shard, int maxSegments) {
        merge(shard, writer -> writer.forceMerge(maxSegments));
    }

    @Override
    public void expungeDeletes(ShardId shard) {
        merge(shard, IndexWriter::forceMergeDeletes);
    }

    @Override
    public void maybeMerge(ShardId shard) {
        merge(shard, IndexWriter::maybeMerge);
    }

    @Override
    public ShardStatistics statistics(ShardId shard) {
        return indexOf(shard).statistics(shard);
    }

    @Override
    public long flushedPosition(int partition) {
        return followers.get(partition).index().flushedPosition();
    }

    @Override
    public boolean isServing(int partition) {
        return followers.get(partition).isServing();
    }

    @Override
    public Duration delay(int partition) {
        return followers.get(partition).delay();
    }

    @Override
    public void close() {
        consumer.wakeup();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private static Map<String, Object> config(Settings settings) {
        Map<String, Object> config = new HashMap<>(settings.connection());
        config.put(ConsumerConfig.CLIENT_ID_CONFIG, settings.topics().prefix() + "-indexer");
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        config.put(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG, 4 << 20);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2_000);
        return config;
    }

    private void open(Settings settings, IndexSchemas schemas) throws IOException {
        List<TopicPartition> partitions = IntStream.range(0, settings.partitions())
                .mapToObj(number -> new TopicPartition(settings.topics().documents(), number))
                .toList();
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        for (TopicPartition partition : partitions) {
            Path folder = settings.folder().resolve(Integer.toString(partition.partition()));
            ChangelogFollower follower =
                    new ChangelogFollower(partition, folder, schemas, requireNonNull(ends.get(partition)));
            followers.add(follower);
            consumer.seek(partition, follower.index().resumeOffset());
        }
    }

    private void run() {
        try (Closeable shards = () -> IOUtils.close(followers)) {
            while (true) {
                ConsumerRecords<byte[], byte[]> records = consumer.poll(POLL);
                for (ChangelogFollower follower : followers) {
                    follower.follow(records.records(follower.partition()), consumer);
                }
            }
        } catch (WakeupException e) {
            // This is how close() ends the loop.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    /** Merges outside the partition's lock, so that indexing goes on meanwhile, and then shows and keeps the result. */
    private void merge(ShardId id, IOConsumer<IndexWriter> merging) {
        PartitionIndex index = serving(id);
        try {
            IOUtils.applyToAll(index.find(id).map(LuceneShard::writer).stream().toList(), merging);
        } catch (AlreadyClosedException e) {
            throw ErrorType.INDEX_NOT_FOUND.exception("the index was deleted during the merge");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        index.refresh(id, -1);
        index.flush(-1);
    }

    private PartitionIndex indexOf(ShardId shard) {
        return followers.get(shard.partition()).index();
    }

    private PartitionIndex serving(ShardId shard) {
        if (!isServing(shard.partition())) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("the shard's search index is still catching up with the log");
        }
        return indexOf(shard);
    }
}
