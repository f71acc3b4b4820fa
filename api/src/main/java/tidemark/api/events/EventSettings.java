package tidemark.api.events;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Topics;

/**
 * How the door reaches its topics.
 *
 * @param connection the settings that every Kafka client starts from
 * @param trimInterval how often events that have their results are deleted
 */
public record EventSettings(Map<String, Object> connection, Admin admin, Topics topics, Duration trimInterval) {

    private static final Logger LOG = LoggerFactory.getLogger(EventSettings.class);

    private static final ImmutableMap<String, String> KEEP_ALL = ImmutableMap.of(
            TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
            TopicConfig.RETENTION_MS_CONFIG, "-1",
            TopicConfig.RETENTION_BYTES_CONFIG, "-1");

    /** Long, so that an idle reader costs next to nothing, but within the time that a request may take. */
    private static final int FETCH_WAIT_MILLIS = 2_000;

    KafkaConsumer<byte[], byte[]> newConsumer(Map<String, Object> own) {
        Map<String, Object> config = new HashMap<>(connection);
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, FETCH_WAIT_MILLIS);
        config.putAll(own);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    /** Someone else may have made the topic, with Kafka's defaults. It does not wait for the answer. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void warnOfRetention() {
        configOf(topics.writes()).thenApply(config -> {
            KEEP_ALL.forEach((name, wanted) -> {
                if (!config.get(name).value().equals(wanted)) {
                    LOG.warn(
                            "Kafka may delete events from {} before they are read: set its {} to {}",
                            topics.writes(),
                            name,
                            wanted);
                }
            });
            return config;
        });
    }

    KafkaFuture<Config> configOf(String topic) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(admin.describeConfigs(List.of(resource)).values().get(resource));
    }

    TopicDescription describe(String topic) throws ExecutionException, InterruptedException {
        return requireNonNull(
                admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic));
    }
}
