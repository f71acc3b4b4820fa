package tidemark.topology.streams;

import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Topics;

/**
 * Speeds up a failover in the owners' consumer group. Kafka would wait for a silent member's session to end, which takes
 * at least six seconds on a broker with default settings. Removing a member is always safe: one that is alive after all
 * loses its partitions and joins again.
 */
record OwnerGroup(Admin admin, Topics topics) {
    private static final Logger LOG = LoggerFactory.getLogger(OwnerGroup.class);
    private static final int TIMEOUT_MILLIS = 3_000;

    /** Removes a node's stream threads from the group, which makes Kafka reassign their partitions. */
    void remove(String nodeName, String memberId) {
        try {
            // Streams makes each thread's instance id from the configured one and the thread's number.
            List<MemberToRemove> members = admin
                    .describeConsumerGroups(
                            List.of(topics.prefix()), new DescribeConsumerGroupsOptions().timeoutMs(TIMEOUT_MILLIS))
                    .all()
                    .get()
                    .values()
                    .stream()
                    .flatMap(group -> group.members().stream())
                    .flatMap(member -> member.groupInstanceId().stream())
                    .filter(instance -> instance.startsWith(memberId))
                    .map(MemberToRemove::new)
                    .toList();
            if (!members.isEmpty()) {
                RemoveMembersFromConsumerGroupOptions options = new RemoveMembersFromConsumerGroupOptions(members);
                options.reason("it does not answer");
                options.timeoutMs(TIMEOUT_MILLIS);
                admin.removeMembersFromConsumerGroup(topics.prefix(), options)
                        .all()
                        .get();
                LOG.info("Removed {} from the owners, because it does not answer", nodeName);
            }
        } catch (ExecutionException e) {
            LOG.debug("Could not remove {} from the owners; another node or its session timeout will", nodeName, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
