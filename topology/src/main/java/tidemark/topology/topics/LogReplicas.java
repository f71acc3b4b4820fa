package tidemark.topology.topics;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeMetadataQuorumOptions;
import org.apache.kafka.clients.admin.ListPartitionReassignmentsOptions;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.QuorumInfo;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Topics;

/** Works out how many replicas the topics should have, and adds those that are missing. Any thread may call. */
public record LogReplicas(Admin admin, Topics topics) {
    static final int MAX_COPIES = 3;

    private static final Logger LOG = LoggerFactory.getLogger(LogReplicas.class);
    private static final int TIMEOUT_MILLIS = 3_000;

    /**
     * Returns the wanted number of replicas: one per broker, up to three. Brokers that are down count if Kafka reports
     * them.
     */
    public int wanted() throws ExecutionException, InterruptedException {
        Set<Integer> brokers = new HashSet<>(idsOf(liveBrokers()));
        if (brokers.size() < MAX_COPIES) {
            ifSupported(admin.describeCluster(new DescribeClusterOptions()
                                    .includeFencedBrokers(true)
                                    .timeoutMs(TIMEOUT_MILLIS))
                            .nodes())
                    .ifPresent(registered -> brokers.addAll(idsOf(registered)));
            // A broker that has never started is not registered. If the controllers are also brokers, the quorum's
            // voters include it.
            ifSupported(admin.describeMetadataQuorum(new DescribeMetadataQuorumOptions().timeoutMs(TIMEOUT_MILLIS))
                            .quorumInfo())
                    .map(quorum -> Lists.transform(quorum.voters(), QuorumInfo.ReplicaState::replicaId))
                    .filter(voters -> !Collections.disjoint(voters, brokers))
                    .ifPresent(brokers::addAll);
        }
        return Math.min(MAX_COPIES, brokers.size());
    }

    /**
     * Starts reassignments that add replicas on live brokers to each partition with too few. It does not wait for them.
     */
    public void addMissing() throws ExecutionException, InterruptedException {
        List<Node> brokers = new ArrayList<>(liveBrokers());
        Set<String> ours =
                Sets.intersection(topics.all(), admin.listTopics().names().get());
        Map<TopicPartition, Optional<NewPartitionReassignment>> moves = new HashMap<>();
        for (TopicDescription topic :
                admin.describeTopics(ours).allTopicNames().get().values()) {
            for (TopicPartitionInfo partition : topic.partitions()) {
                // The new replicas of successive partitions go to different brokers.
                Collections.rotate(brokers, 1);
                List<Node> replicas = withAddedReplicas(partition.replicas(), brokers);
                if (replicas.size() > partition.replicas().size()) {
                    moves.put(
                            new TopicPartition(topic.name(), partition.partition()),
                            Optional.of(new NewPartitionReassignment(idsOf(replicas))));
                }
            }
        }
        if (!moves.isEmpty()) {
            admin.alterPartitionReassignments(moves).all().get();
            LOG.info("Adding replicas to {} partitions of Kafka's topics", moves.size());
        }
    }

    /** Returns how many new replicas of a partition Kafka is still copying, or zero if Kafka does not answer. */
    public int beingAdded(TopicPartition partition) throws InterruptedException {
        try {
            return admin
                    .listPartitionReassignments(
                            Set.of(partition), new ListPartitionReassignmentsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .reassignments()
                    .get()
                    .values()
                    .stream()
                    .mapToInt(move -> move.addingReplicas().size())
                    .sum();
        } catch (ExecutionException e) {
            LOG.debug("Could not list the reassignments of {}", partition, e);
            return 0;
        }
    }

    /** Adds brokers to a list of replicas, preferring those in racks that hold no replica yet. */
    private static List<Node> withAddedReplicas(List<Node> replicas, List<Node> brokers) {
        List<Node> filled = new ArrayList<>(replicas);
        List<Node> free = new ArrayList<>(brokers);
        free.removeIf(broker -> idsOf(replicas).contains(broker.id()));
        while (filled.size() < MAX_COPIES && !free.isEmpty()) {
            Set<String> racks = filled.stream().map(Node::rack).collect(toSet());
            Node next = free.stream()
                    .filter(broker -> !racks.contains(broker.rack()))
                    .findFirst()
                    .orElse(free.getFirst());
            free.remove(next);
            filled.add(next);
        }
        return filled;
    }

    private Collection<Node> liveBrokers() throws ExecutionException, InterruptedException {
        return admin.describeCluster(new DescribeClusterOptions().timeoutMs(TIMEOUT_MILLIS))
                .nodes()
                .get();
    }

    private static List<Integer> idsOf(Collection<Node> brokers) {
        return brokers.stream().map(Node::id).toList();
    }

    /**
     * Returns the answer, or empty if the brokers are too old for the request or the node lacks the ACL on the cluster.
     */
    private static <T> Optional<T> ifSupported(KafkaFuture<T> answer) throws ExecutionException, InterruptedException {
        try {
            return Optional.of(answer.get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof AuthorizationException || e.getCause() instanceof UnsupportedVersionException) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
