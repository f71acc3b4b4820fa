package tidemark.topology.streams;

import com.google.common.base.Throwables;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.Answer;
import tidemark.core.log.CatalogEntries;
import tidemark.core.log.Command;
import tidemark.core.log.Topics;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.StoredDocument;

/**
 * Owns the partitions of the log in this process. It starts its threads when made, and serves each partition once it
 * has replayed and taken it over. A failure that a retry cannot mend stops it, and goes to {@code onFatalFailure}.
 * Closing commits all that was answered.
 */
public final class StreamsShardOwners implements ShardOwners, AutoCloseable {
    private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(30);

    private final StreamsSettings settings;
    private final ServingPartitions serving = new ServingPartitions();
    private final RocksDbMemory memory = new RocksDbMemory();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("answer-timeouts").daemon().factory());
    private final CommandLog log;
    private final KafkaStreams streams;

    // The timer's task runs until the timer is shut down, and cannot fail.
    @SuppressWarnings("FutureReturnValueIgnored")
    public StreamsShardOwners(StreamsSettings settings, Consumer<Throwable> onFatalFailure) {
        this.settings = settings;
        log = new CommandLog(settings.connection(), settings.topics().commands());
        streams = new KafkaStreams(topology(), settings.toConfig(memory));
        streams.setUncaughtExceptionHandler(failure -> {
            if (Throwables.getRootCause(failure) instanceof RetriableException) {
                return StreamThreadExceptionResponse.REPLACE_THREAD;
            }
            onFatalFailure.accept(failure);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        timer.scheduleWithFixedDelay(log::failOverdue, 1, 1, TimeUnit.SECONDS);
        streams.start();
    }

    @Override
    public int partitionCount() {
        return settings.partitions();
    }

    @Override
    public boolean isServing(int partition) {
        return serving.contains(partition);
    }

    @Override
    public CompletableFuture<Answer> submit(int partition, Command command) {
        return onceOwned(partition, owned -> owned.submit(command));
    }

    @Override
    public CompletableFuture<Long> publish(int partition) {
        return onceOwned(partition, OwnedPartition::publish);
    }

    @Override
    public List<Optional<StoredDocument>> get(ShardId shard, List<String> ids) {
        return upToDate(shard.partition()).get(shard, ids);
    }

    @Override
    public Optional<CatalogEntries> catalogAfter(long knownVersion) {
        return Optional.of(upToDate(CatalogEntries.PARTITION).catalog())
                .filter(catalog -> catalog.version() != knownVersion);
    }

    @Override
    public void close() {
        boolean stopped = streams.close(CLOSE_TIMEOUT);
        log.close();
        timer.shutdownNow();
        if (stopped) {
            memory.close();
        }
    }

    private <T> CompletableFuture<T> onceOwned(int partition, Function<OwnedPartition, CompletableFuture<T>> call) {
        try {
            return call.apply(serving.await(partition));
        } catch (TidemarkException refusal) {
            return CompletableFuture.failedFuture(refusal);
        }
    }

    private OwnedPartition upToDate(int partition) {
        OwnedPartition owned = serving.await(partition);
        if (!settings.soleOwner()) {
            owned.passBarrier();
        }
        return owned;
    }

    private Topology topology() {
        ByteArrayDeserializer bytes = new ByteArrayDeserializer();
        return new Topology()
                .addSource("commands", bytes, bytes, settings.topics().commands())
                .addProcessor("decide", () -> new CommandProcessor(log, serving), "commands")
                .addStateStore(store(Topics.DOCUMENTS_STORE), "decide")
                .addStateStore(store(Topics.INTERNAL_STORE), "decide");
    }

    /** Uncached, so that the changelog has every write, in the order made. */
    private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Serdes.Bytes(), Serdes.ByteArray())
                .withCachingDisabled();
    }
}
