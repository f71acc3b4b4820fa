package tidemark.indexer;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.TopicPartition;

/**
 * Moves partitions between the indexers of a replica set without a gap in service. It tells the consumer group which
 * partitions this indexer serves, so that {@link PartitionBalancer} can plan the moves. Once this indexer has caught up
 * with the partitions that others keep for it, it asks for another rebalance. Only the indexing thread uses it.
 */
final class PartitionHandover {
    private static final String CONFIG_KEY = "tidemark.handover";
    /** The other nodes get this long to learn of the new copies before the old ones are dropped. */
    private static final Duration HANDOVER_DELAY = Duration.ofSeconds(1);

    private final BitSet serving = new BitSet();
    private final Stopwatch caughtUp = Stopwatch.createStarted();
    private Set<Integer> awaited = Set.of();

    Map<String, Object> consumerConfig() {
        return Map.of(ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, List.of(Assignor.class), CONFIG_KEY, this);
    }

    void update(Collection<ChangelogFollower> followers, Consumer<?, ?> consumer) {
        serving.clear();
        followers.forEach(follower -> serving.set(follower.partition().partition(), follower.isServing()));
        if (awaited.isEmpty() || !awaited.stream().allMatch(serving::get)) {
            caughtUp.reset().start();
        } else if (caughtUp.elapsed().compareTo(HANDOVER_DELAY) > 0) {
            awaited = Set.of();
            consumer.enforceRebalance("caught up with the partitions that others are keeping");
        }
    }

    /**
     * The assignor that Kafka instantiates. It may give a partition to two members, which is safe because indexers
     * commit no offsets.
     */
    public static final class Assignor implements ConsumerPartitionAssignor, Configurable {
        private PartitionHandover handover = new PartitionHandover();

        @Override
        public void configure(Map<String, ?> config) {
            handover = (PartitionHandover) requireNonNull(config.get(CONFIG_KEY));
        }

        @Override
        public String name() {
            return "tidemark-handover";
        }

        @Override
        public List<RebalanceProtocol> supportedProtocols() {
            return List.of(RebalanceProtocol.COOPERATIVE);
        }

        @Override
        public ByteBuffer subscriptionUserData(Set<String> topics) {
            return ByteBuffer.wrap(handover.serving.toByteArray());
        }

        @Override
        public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
            Map<String, Subscription> members = group.groupSubscription();
            String topic =
                    Iterables.getOnlyElement(members.values().iterator().next().topics());
            SortedMap<String, PartitionBalancer.Holding> holdings = new TreeMap<>();
            members.forEach((member, subscription) -> holdings.put(member, holdingOf(subscription)));
            Map<String, Assignment> assignments = new HashMap<>();
            PartitionBalancer.of(holdings, cluster.partitionsForTopic(topic).size())
                    .forEach((member, share) -> assignments.put(member, assignmentOf(share, topic)));
            return new GroupAssignment(assignments);
        }

        @Override
        public void onAssignment(Assignment assignment, ConsumerGroupMetadata metadata) {
            handover.awaited = numbersIn(assignment.userData());
        }

        private static PartitionBalancer.Holding holdingOf(Subscription subscription) {
            Set<Integer> held = subscription.ownedPartitions().stream()
                    .map(TopicPartition::partition)
                    .collect(Collectors.toSet());
            return new PartitionBalancer.Holding(held, Sets.intersection(held, numbersIn(subscription.userData())));
        }

        private static Assignment assignmentOf(PartitionBalancer.Share share, String topic) {
            BitSet awaited = new BitSet();
            share.awaited().forEach(awaited::set);
            return new Assignment(
                    share.partitions().stream()
                            .map(number -> new TopicPartition(topic, number))
                            .toList(),
                    ByteBuffer.wrap(awaited.toByteArray()));
        }

        private static Set<Integer> numbersIn(ByteBuffer bits) {
            return BitSet.valueOf(bits).stream().boxed().collect(Collectors.toSet());
        }
    }
}
