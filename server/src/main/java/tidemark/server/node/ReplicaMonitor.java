package tidemark.server.node;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.BinaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.routing.NodeDirectory;
import tidemark.core.cluster.ReplicaCounts;
import tidemark.core.log.Topics;
import tidemark.topology.topics.LogReplicas;

/**
 * Asks Kafka how many replicas of each partition are in sync, and how many there should be. Only one thread may use it.
 */
public final class ReplicaMonitor implements NodeDirectory.ReplicaSource {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaMonitor.class);
    private static final int TIMEOUT_MILLIS = 3_000;
    private static final int POLLS_PER_BROKER_COUNT = 10;

    private static final Comparator<ReplicaCounts> WORST_FIRST = Comparator.comparing(ReplicaCounts::hasMajority)
            .thenComparing(ReplicaCounts::isComplete)
            .thenComparingInt(ReplicaCounts::inSync);

    private final Admin admin;
    private final List<String> names;
    private final LogReplicas replicas;
    private long polls;
    private int wanted;

    public ReplicaMonitor(Admin admin, Topics topics) {
        this.admin = admin;
        this.names = List.of(topics.commands(), topics.documents(), topics.internal());
        this.replicas = new LogReplicas(admin, topics);
    }

    @Override
    public Map<Integer, ReplicaCounts> copies() throws InterruptedException {
        Map<Integer, ReplicaCounts> worst = new HashMap<>();
        try {
            countBrokers();
            for (TopicDescription topic : admin.describeTopics(
                            names, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .allTopicNames()
                    .get()
                    .values()) {
                for (TopicPartitionInfo partition : topic.partitions()) {
                    worst.merge(
                            partition.partition(),
                            copiesOf(topic.name(), partition),
                            BinaryOperator.minBy(WORST_FIRST));
                }
            }
        } catch (ExecutionException e) {
            LOG.debug("Could not describe the topics", e);
        }
        return worst;
    }

    private void countBrokers() throws InterruptedException {
        if (wanted == 0 || polls++ % POLLS_PER_BROKER_COUNT == 0) {
            try {
                wanted = replicas.wanted();
            } catch (ExecutionException e) {
                LOG.debug("Could not count the brokers", e);
            }
        }
    }

    private ReplicaCounts copiesOf(String topic, TopicPartitionInfo partition) throws InterruptedException {
        int assigned = partition.replicas().size();
        ReplicaCounts copies = new ReplicaCounts(
                assigned, partition.leader() == null ? 0 : partition.isr().size(), wanted);
        // While replicas are being added to a partition that had only one, writes do not wait for the new ones.
        return copies.inSync() == 1
                        && !copies.hasMajority()
                        && replicas.beingAdded(new TopicPartition(topic, partition.partition())) == assigned - 1
                ? new ReplicaCounts(1, 1, assigned)
                : copies;
    }
}
