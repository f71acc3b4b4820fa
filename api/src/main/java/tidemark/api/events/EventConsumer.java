package tidemark.api.events;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.WriteServices;
import tidemark.core.log.Topics;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.shard.ShardIndexers;

/**
 * This node's share of the write events. One thread, from when this is made until it is closed, keeps a seat in the group
 * that shares out the partitions, and starts a {@link EventWorker} for each that has events. The group only spreads the work:
 * nothing goes wrong if two nodes think that they have the same partition. Failures are logged, and tried again.
 */
public final class EventConsumer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventConsumer.class);

    /** Well below the delay at which REST writes are held back, so that a backlog of events never brings that about. */
    private static final Duration MAX_INDEXING_DELAY = Duration.ofSeconds(3);

    private static final Duration LANE_CHECK = Duration.ofSeconds(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    private static final Duration LANE_PATIENCE = Duration.ofSeconds(2);
    private static final Duration LEAVE_PATIENCE = Duration.ofMillis(250);

    private final EventSettings settings;
    private final WriteServices services;
    private final ShardIndexers indexers;
    private final MemoryBudget budget;
    private final Map<TopicPartition, EventWorker> lanes = new HashMap<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final KafkaConsumer<byte[], byte[]> watcher;
    private final Thread thread;
    private Map<TopicPartition, OffsetAndMetadata> shown = Map.of();

    public EventConsumer(EventSettings settings, WriteServices services, ShardIndexers indexers, MemoryBudget budget) {
        this.budget = budget;
        this.settings = settings;
        this.services = services;
        this.indexers = indexers;
        this.watcher = settings.newConsumer(Map.of(
                ConsumerConfig.GROUP_ID_CONFIG,
                settings.topics().eventsGroup(),
                ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG,
                (int) Topics.SESSION_TIMEOUT.toMillis(),
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                (int) Topics.SESSION_TIMEOUT.toMillis() / 4,
                ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
                StickyAssignor.class.getName(),
                ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG,
                1024));
        this.thread = Thread.ofPlatform().name("events").daemon().start(this::run);
    }

    @Override
    public void close() {
        closed.countDown();
        watcher.wakeup();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private void run() {
        try {
            watcher.subscribe(List.of(settings.topics().writes()), new Rebalances());
            while (closed.getCount() > 0) {
                watch();
            }
        } finally {
            lanes.values().forEach(EventWorker::stop);
            lanes.values().forEach(lane -> lane.awaitEnd(LANE_PATIENCE));
            watcher.close(CloseOptions.timeout(LEAVE_PATIENCE));
        }
    }

    /** What the watcher reads only tells it that there are events. The lane reads them again, from its bookmark. */
    private void watch() {
        try {
            for (TopicPartition partition : watcher.poll(lanes.isEmpty() ? Duration.ofMinutes(1) : LANE_CHECK)
                    .partitions()) {
                watcher.pause(List.of(partition));
                lanes.computeIfAbsent(partition, this::newLane);
            }
            showProgress();
            Map.copyOf(lanes).forEach(this::replaceIfEnded);
        } catch (WakeupException e) {
            // This is how close() ends the poll.
        } catch (RuntimeException e) {
            LOG.warn(
                    "Could not watch {}, and will try again: {}",
                    settings.topics().writes(),
                    e.toString());
            boolean unused = Uninterruptibles.awaitUninterruptibly(closed, PAUSE_AFTER_FAILURE);
        }
    }

    private void replaceIfEnded(TopicPartition partition, EventWorker lane) {
        if (lane.isRunning() || !watcher.assignment().contains(partition)) {
            return;
        }
        if (lane.ranDry()) {
            lanes.remove(partition);
            watcher.seekToBeginning(List.of(partition));
            watcher.resume(List.of(partition));
        } else {
            lanes.put(partition, newLane(partition));
        }
    }

    private EventWorker newLane(TopicPartition partition) {
        return new EventWorker(settings, services, budget, this::isIndexingBehind, partition);
    }

    private boolean isIndexingBehind() {
        return IntStream.range(0, services.owners().partitionCount())
                .anyMatch(partition -> indexers.delay(partition).compareTo(MAX_INDEXING_DELAY) > 0);
    }

    /** For the tools that show a group's lag. Nothing here ever goes by these offsets. */
    private void showProgress() {
        Map<TopicPartition, OffsetAndMetadata> now = new HashMap<>();
        lanes.forEach(
                (partition, lane) -> lane.next().ifPresent(next -> now.put(partition, new OffsetAndMetadata(next))));
        if (!now.equals(shown)) {
            shown = now;
            watcher.commitAsync(now, (offsets, failure) -> LOG.debug("Showed {}", offsets, failure));
        }
    }

    /** A lane runs on through a rebalance, since its partition usually comes back. */
    private final class Rebalances implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> assigned) {
            onPartitionsLost(lanes.keySet().stream()
                    .filter(partition -> !assigned.contains(partition))
                    .toList());
            watcher.seekToBeginning(assigned);
            watcher.pause(lanes.keySet());
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> revoked) {}

        @Override
        public void onPartitionsLost(Collection<TopicPartition> lost) {
            lost.stream().map(lanes::remove).filter(Objects::nonNull).forEach(EventWorker::stop);
        }
    }
}
