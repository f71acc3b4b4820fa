package tidemark.server.cluster;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.BinaryOperator;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.TopicPartitionInfo;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.cluster.LogCopies;
import tidemark.core.log.Topics;

/** Asks Kafka how many replicas of each partition are in sync. */
public record LogWatch(Admin admin, Topics topics) {
    private static final Logger LOG = LoggerFactory.getLogger(LogWatch.class);
    private static final int TIMEOUT_MILLIS = 3_000;

    /** By partition; empty if Kafka cannot say just now. */
    Map<Integer, LogCopies> copies() throws InterruptedException {
        List<String> names = List.of(topics.commands(), topics.documents(), topics.internal());
        Map<Integer, LogCopies> fewest = new HashMap<>();
        try {
            for (TopicDescription topic : admin.describeTopics(
                            names, new DescribeTopicsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .allTopicNames()
                    .get()
                    .values()) {
                for (TopicPartitionInfo partition : topic.partitions()) {
                    int inSync =
                            partition.leader() == null ? 0 : partition.isr().size();
                    fewest.merge(
                            partition.partition(),
                            new LogCopies(partition.replicas().size(), inSync),
                            BinaryOperator.minBy(Comparator.comparingInt(LogCopies::inSync)));
                }
            }
        } catch (ExecutionException e) {
            LOG.debug("Could not describe the topics", e);
        }
        return fewest;
    }
}
