package tidemark.server.cluster;

import static org.awaitility.Awaitility.await;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;
import tidemark.cluster.routing.GroupMembership;
import tidemark.cluster.routing.NodeDirectory;
import tidemark.cluster.routing.StatusSource;
import tidemark.cluster.transport.LocalServices;
import tidemark.core.cluster.ClusterClock;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.WriteCounts;
import tidemark.core.log.Topics;
import tidemark.server.TestNode;
import tidemark.server.node.ReplicaMonitor;

class NodeDirectoryTest {
    @Test
    void theViewIsStillKeptAfterARoundThatFailed() {
        NodeInfo self =
                new NodeInfo("a", "log", UUID.randomUUID(), URI.create("http://127.0.0.1:1"), Set.of(Role.API), "main");
        NodeStatus status = new NodeStatus(self, Map.of(), Set.of(), Map.of(), WriteCounts.NONE, 0);
        AtomicInteger rounds = new AtomicInteger();
        LocalServices local = new LocalServices();
        local.offer(StatusSource.class, () -> {
            if (rounds.incrementAndGet() == 1) {
                throw new IllegalStateException("the first round fails");
            }
            return status;
        });
        Map<String, Object> connection = Map.of("bootstrap.servers", TestNode.kafkaAddress());
        Topics topics = new Topics("directory");

        try (Admin admin = Admin.create(connection);
                GroupMembership membership =
                        new GroupMembership(connection, admin, topics, self.url(), Throwable::printStackTrace);
                NodeDirectory directory = new NodeDirectory(
                        self,
                        new ClusterClock(),
                        membership,
                        new ReplicaMonitor(admin, topics),
                        local,
                        url -> local,
                        node -> {})) {
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> directory.view().nodes().equals(List.of(status)));
        }
    }
}
