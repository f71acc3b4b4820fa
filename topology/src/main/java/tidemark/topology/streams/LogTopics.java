package tidemark.topology.streams;

import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_COMPACT;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_DELETE;
import static org.apache.kafka.common.config.TopicConfig.COMPRESSION_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.DELETE_RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import tidemark.core.log.History;
import tidemark.core.log.LogLimits;
import tidemark.core.log.Topics;

/** Creates the topics on first use, with as many copies as the brokers allow, up to three. */
public record LogTopics(Admin admin, Topics topics) {
    public static final int DEFAULT_PARTITIONS = 4;

    private static final int MAX_COPIES = 3;
    private static final int DESCRIBE_TRIES = 200;
    private static final Duration RESULTS_KEPT = Duration.ofDays(7);

    /** The id tells this log from any other that has had the same name. */
    public record Layout(int partitions, String id, History history) {}

    /** Refuses a wanted number of partitions that differs from the stored one, since shards never move. Likewise a history: every node must know how far back the log is whole. */
    public Layout prepare(OptionalInt wantedPartitions, Optional<History> wantedHistory)
            throws ExecutionException, InterruptedException {
        Set<String> existing = admin.listTopics().names().get();
        int partitions = existing.contains(topics.commands())
                ? describe(topics.commands()).partitions().size()
                : wantedPartitions.orElse(DEFAULT_PARTITIONS);

        int copies = copies();
        create(Stream.concat(
                        all(partitions, copies, wantedHistory.orElse(History.DEFAULT)).stream(),
                        ofEvents(partitions, copies).stream())
                .filter(topic -> !existing.contains(topic.name()))
                .toList());
        int stored = describe(topics.commands()).partitions().size();
        TopicDescription documents = describe(topics.documents());
        if (wantedPartitions.orElse(stored) != stored) {
            throw new IllegalArgumentException(
                    "the log has " + stored + " partitions, which cannot be changed to " + wantedPartitions.getAsInt());
        }
        if (documents.partitions().size() != stored) {
            throw new IllegalArgumentException(
                    topics.commands() + " has " + stored + " partitions, but the data was stored on "
                            + documents.partitions().size() + "; the number of partitions can never change");
        }
        History history = storedHistory();
        if (!wantedHistory.orElse(history).equals(history)) {
            throw new IllegalArgumentException("the log was created with a history of "
                    + history.length().toSeconds() + "s, which cannot be changed");
        }
        return new Layout(stored, documents.topicId().toString(), history);
    }

    /** Creates the topic of changes in the image of the documents changelog, unless it exists. */
    void prepareChanges() throws ExecutionException, InterruptedException {
        if (!admin.listTopics().names().get().contains(topics.changes())) {
            int partitions = describe(topics.documents()).partitions().size();
            String history = Long.toString(storedHistory().length().toMillis());
            create(List.of(topic(
                    topics.changes(),
                    partitions,
                    copies(),
                    Map.of(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_DELETE, RETENTION_MS_CONFIG, history))));
        }
    }

    private int copies() throws ExecutionException, InterruptedException {
        return Math.min(MAX_COPIES, admin.describeCluster().nodes().get().size());
    }

    private void create(List<NewTopic> missing) throws ExecutionException, InterruptedException {
        for (KafkaFuture<Void> creation : admin.createTopics(missing).values().values()) {
            try {
                creation.get();
            } catch (ExecutionException e) {
                // Another node was quicker.
                if (!(e.getCause() instanceof TopicExistsException)) {
                    throw e;
                }
            }
        }
    }

    private History storedHistory() throws ExecutionException, InterruptedException {
        ConfigResource changelog = new ConfigResource(ConfigResource.Type.TOPIC, topics.documents());
        Config config = Iterables.getOnlyElement(
                onceKnown(() -> admin.describeConfigs(List.of(changelog)).all()).values());
        return new History(Duration.ofMillis(Math.min(
                Long.parseLong(config.get(MIN_COMPACTION_LAG_MS_CONFIG).value()),
                Long.parseLong(config.get(DELETE_RETENTION_MS_CONFIG).value()))));
    }

    private List<NewTopic> all(int partitions, int copies, History kept) {
        String history = Long.toString(kept.length().toMillis());
        return List.of(
                topic(
                        topics.commands(),
                        partitions,
                        copies,
                        // Only the trimmer may delete commands: Kafka cannot know which have been applied.
                        Map.of(
                                CLEANUP_POLICY_CONFIG,
                                CLEANUP_POLICY_DELETE,
                                RETENTION_MS_CONFIG,
                                "-1",
                                RETENTION_BYTES_CONFIG,
                                "-1")),
                topic(
                        topics.documents(),
                        partitions,
                        copies,
                        Map.of(
                                CLEANUP_POLICY_CONFIG,
                                CLEANUP_POLICY_COMPACT,
                                // Only a segment that has been closed is compacted.
                                SEGMENT_MS_CONFIG,
                                history,
                                MIN_COMPACTION_LAG_MS_CONFIG,
                                history,
                                DELETE_RETENTION_MS_CONFIG,
                                history)),
                topic(
                        topics.internal(),
                        partitions,
                        copies,
                        Map.of(CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT, DELETE_RETENTION_MS_CONFIG, history)));
    }

    private List<NewTopic> ofEvents(int partitions, int copies) {
        // Events are deleted once they have their results, and never for their age.
        Map<String, String> writes = Map.of(
                CLEANUP_POLICY_CONFIG,
                CLEANUP_POLICY_DELETE,
                RETENTION_MS_CONFIG,
                "-1",
                RETENTION_BYTES_CONFIG,
                "-1",
                // So the limit on a batch is also a limit on what a node must hold to read it.
                COMPRESSION_TYPE_CONFIG,
                "uncompressed");
        Map<String, String> results = Map.of(
                CLEANUP_POLICY_CONFIG,
                CLEANUP_POLICY_DELETE,
                RETENTION_MS_CONFIG,
                Long.toString(RESULTS_KEPT.toMillis()));
        Map<String, String> bookmarks = Map.of(
                CLEANUP_POLICY_CONFIG, CLEANUP_POLICY_COMPACT,
                // It is read whole whenever events change hands, so its old records and markers must go soon.
                SEGMENT_BYTES_CONFIG, Integer.toString(1 << 20),
                DELETE_RETENTION_MS_CONFIG, Long.toString(Duration.ofMinutes(5).toMillis()));
        return List.of(
                topic(topics.writes(), partitions, copies, writes),
                topic(topics.results(), partitions, copies, results),
                topic(topics.bookmarks(), 1, copies, bookmarks));
    }

    private static NewTopic topic(String name, int partitions, int copies, Map<String, String> retention) {
        Map<String, String> config = new HashMap<>(retention);
        config.put(MAX_MESSAGE_BYTES_CONFIG, Integer.toString(LogLimits.MAX_KAFKA_BATCH_BYTES));
        config.putIfAbsent(SEGMENT_BYTES_CONFIG, Integer.toString(LogLimits.MAX_KAFKA_BATCH_BYTES));
        config.put(MIN_IN_SYNC_REPLICAS_CONFIG, Integer.toString(copies / 2 + 1));
        config.put(UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "false");
        if (copies < MAX_COPIES) {
            // With no majority to outlive a power cut, the disk has to.
            config.put(FLUSH_MESSAGES_INTERVAL_CONFIG, "1");
        }
        return new NewTopic(name, partitions, (short) copies).configs(config);
    }

    private TopicDescription describe(String topic) throws ExecutionException, InterruptedException {
        return Iterables.getOnlyElement(
                onceKnown(() -> admin.describeTopics(List.of(topic)).allTopicNames())
                        .values());
    }

    /** A broker may hear of a new topic a moment after its creation was acknowledged. */
    private static <T> T onceKnown(Supplier<KafkaFuture<T>> question) throws ExecutionException, InterruptedException {
        for (int tries = 1; ; tries++) {
            try {
                return question.get().get();
            } catch (ExecutionException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException) || tries == DESCRIBE_TRIES) {
                    throw e;
                }
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
            }
        }
    }
}
