package tidemark.cluster.routing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.util.concurrent.Uninterruptibles;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Topics;

/**
 * Keeps this node in the Kafka consumer group of all nodes. Each member's client id holds its address, so the group's
 * members are the list of nodes. One thread polls from construction until this is closed, and reports its failure to
 * {@code onFatalFailure}.
 */
public final class GroupMembership implements NodeDirectory.MemberSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GroupMembership.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final String CLIENT_PREFIX = "node-";

    private final Admin admin;
    private final Topics topics;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final Thread thread;

    public GroupMembership(
            Map<String, Object> connection, Admin admin, Topics topics, URI self, Consumer<Throwable> onFatalFailure) {
        Map<String, Object> config = new HashMap<>(connection);
        config.put(ConsumerConfig.GROUP_ID_CONFIG, topics.nodesGroup());
        config.put(
                ConsumerConfig.CLIENT_ID_CONFIG,
                CLIENT_PREFIX
                        + Base64.getUrlEncoder()
                                .withoutPadding()
                                .encodeToString(self.toString().getBytes(UTF_8)));
        config.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, (int) Topics.SESSION_TIMEOUT.toMillis());
        config.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, (int) Topics.SESSION_TIMEOUT.toMillis() / 4);
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        this.admin = admin;
        this.topics = topics;
        this.consumer = new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        this.thread = Thread.ofPlatform()
                .name("membership")
                .uncaughtExceptionHandler((stopped, failure) -> onFatalFailure.accept(failure))
                .start(this::pollUntilClosed);
    }

    @Override
    public Optional<Set<URI>> addresses() throws InterruptedException {
        DescribeConsumerGroupsOptions options = new DescribeConsumerGroupsOptions().timeoutMs((int) TIMEOUT.toMillis());
        try {
            return Optional.of(
                    admin.describeConsumerGroups(List.of(topics.nodesGroup()), options).all().get().values().stream()
                            .flatMap(group -> group.members().stream())
                            .filter(member -> member.clientId().startsWith(CLIENT_PREFIX))
                            .map(member -> Base64.getUrlDecoder()
                                    .decode(member.clientId().substring(CLIENT_PREFIX.length())))
                            .map(address -> URI.create(new String(address, UTF_8)))
                            .collect(Collectors.toSet()));
        } catch (ExecutionException e) {
            LOG.debug("Could not list the nodes", e);
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        consumer.wakeup();
        Uninterruptibles.joinUninterruptibly(thread);
    }

    private void pollUntilClosed() {
        try {
            consumer.subscribe(List.of(topics.commands()), new ReadNothing());
            while (true) {
                consumer.poll(Duration.ofMinutes(1));
            }
        } catch (WakeupException e) {
            // This is how close() ends the loop.
        } finally {
            consumer.close(CloseOptions.timeout(TIMEOUT));
        }
    }

    /** Pauses every assigned partition. A group member has to subscribe to a topic, but this one reads nothing. */
    private final class ReadNothing implements ConsumerRebalanceListener {
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            consumer.pause(partitions);
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {}
    }
}
