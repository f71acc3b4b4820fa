package tidemark.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.cluster.NodeStatus.SearchCopy;
import tidemark.core.log.PartitionProgress;

class ClusterViewTest {
    private static final NodeStatus OWNER = owner(2);
    private static final NodeStatus STANDBY =
            new NodeStatus(node(Role.STORE, "a"), Map.of(), Set.of(0), Map.of(), WriteCounts.NONE, 0);
    private static final NodeStatus IDLE_STORE =
            new NodeStatus(node(Role.STORE, "a"), Map.of(), Set.of(), Map.of(), WriteCounts.NONE, 0);
    private static final NodeStatus COPY = indexer("a", true);

    @Test
    void aPartitionIsHealthyWithEveryCopyThatItsBrokersAndNodesAllow() {
        assertThat(List.of(
                        health(3, OWNER, COPY),
                        health(3, OWNER, STANDBY, COPY, indexer("b", true)),
                        health(3, OWNER, COPY, indexer("a", false))))
                .containsOnly(HealthStatus.HEALTHY);
    }

    @Test
    void aMissingReplicaStandbyOrSearchableCopyMeansUnderReplicated() {
        assertThat(List.of(
                        health(2, OWNER, COPY),
                        health(3, OWNER, IDLE_STORE, COPY),
                        health(3, OWNER, COPY, indexer("b", false))))
                .containsOnly(HealthStatus.UNDER_REPLICATED);
    }

    @Test
    void writesNeedAnOwnerAndAMajorityAndSearchesAnIndexerThatHasCaughtUp() {
        assertThat(health(3, STANDBY, COPY)).isEqualTo(HealthStatus.NOT_WRITABLE);
        assertThat(health(1, OWNER, COPY)).isEqualTo(HealthStatus.NOT_WRITABLE);
        assertThat(health(3, OWNER, indexer("a", false))).isEqualTo(HealthStatus.NOT_SEARCHABLE);
    }

    @Test
    void theNodeWithTheHigherTermOwnsAPartitionThatTwoNodesClaim() {
        ClusterView view = new ClusterView(List.of(owner(1), OWNER, owner(1)), Map.of());

        assertThat(view.ownerOf(0).orElseThrow().node()).isEqualTo(OWNER.node());
    }

    private static HealthStatus health(int inSyncOfThree, NodeStatus... nodes) {
        return new ClusterView(List.of(nodes), Map.of(0, new ReplicaCounts(3, inSyncOfThree, 3))).healthOf(0);
    }

    private static NodeStatus owner(long term) {
        return new NodeStatus(
                node(Role.STORE, "a"),
                Map.of(0, new PartitionProgress(9, 0, term, 1)),
                Set.of(),
                Map.of(),
                WriteCounts.NONE,
                0);
    }

    private static NodeStatus indexer(String replicaSet, boolean serving) {
        SearchCopy copy = new SearchCopy(serving, 9, 9, Duration.ZERO, Set.of());
        return new NodeStatus(node(Role.INDEXER, replicaSet), Map.of(), Set.of(), Map.of(0, copy), WriteCounts.NONE, 0);
    }

    private static NodeInfo node(Role role, String replicaSet) {
        return new NodeInfo(
                "node",
                "log",
                "id",
                UUID.randomUUID(),
                URI.create("http://127.0.0.1"),
                Set.of(role),
                replicaSet,
                Optional.empty());
    }
}
