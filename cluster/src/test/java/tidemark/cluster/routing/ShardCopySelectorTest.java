package tidemark.cluster.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.cluster.NodeStatus;
import tidemark.core.cluster.Role;
import tidemark.core.cluster.SearchPreference;
import tidemark.core.cluster.WriteCounts;
import tidemark.search.shard.ReaderChoice;

class ShardCopySelectorTest {
    private static final long PROMISED = 100;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final NodeInfo A = node("a");
    private static final NodeInfo B = node("b");
    private static final NodeInfo WITHOUT_A_COPY = node("api");

    private ClusterView view = withOneBehind(0, Duration.ZERO);
    private Duration waited = Duration.ZERO;
    private long expected;

    @Test
    void aNodeReadsItsOwnCopyAndOneWithoutSharesTheLoad() {
        assertThat(firstChoices("", B)).containsExactly(B);
        assertThat(firstChoices("", WITHOUT_A_COPY)).containsExactlyInAnyOrder(A, B);
    }

    @Test
    void aKeyGoesToTheSameCopyFromEveryNodeAndKeysShareTheLoad() {
        assertThat(firstChoices("user-7", A)).hasSize(1).isEqualTo(firstChoices("user-7", B));
        assertThat(IntStream.range(0, 20)
                        .mapToObj(user -> choice("user-" + user, A, 0).getFirst()))
                .contains(A, B);
    }

    @Test
    void preferredNodesComeFirstAndOnlyNodesLeaveNoOthers() {
        assertThat(choice("_prefer_nodes:b,z", A, 0)).containsExactly(B, A);
        assertThat(choice("_shards:0|_only_nodes:b*", A, 0)).containsExactly(B);
        assertThat(choice("_only_nodes:" + B.run(), A, 0)).containsExactly(B);
        assertThat(choice("_only_local", A, 0)).containsExactly(A);
    }

    @Test
    void aCopyWithABacklogIsPassedOverUnlessNoOtherMayAnswer() {
        view = withOneBehind(50, Duration.ofMinutes(1));

        assertThat(choice("", A, 0)).containsExactly(B);
        assertThat(choice("_only_local", A, 0)).containsExactly(A);
        waited = TIMEOUT;
        assertThat(choice("_only_local", A, 0)).isEmpty();
    }

    @Test
    void aCopyThatIsJustBehindIsGivenUpIfItDoesNotCatchUp() {
        view = withOneBehind(1, Duration.ZERO);

        assertThat(choice("", A, 0)).containsExactly(A, B);
        waited = Duration.ofSeconds(3);
        assertThat(choice("", A, 0)).containsExactly(B);
    }

    @Test
    void aCopyThatHasStoppedAdvancingComesLastThoughItReportsNoDelay() {
        view = withOneBehind(1, Duration.ZERO);
        expected = PROMISED;

        assertThat(choice("", A, 0)).containsExactly(B, A);
        assertThat(choice("_only_local", A, 0)).containsExactly(A);
    }

    private List<NodeInfo> firstChoices(String preference, NodeInfo self) {
        return IntStream.range(0, 20)
                .mapToObj(chance -> choice(preference, self, chance).getFirst())
                .distinct()
                .toList();
    }

    private List<NodeInfo> choice(String preference, NodeInfo self, int chance) {
        ReaderChoice.Latest wanted = new ReaderChoice.Latest(SearchPreference.parse(preference), TIMEOUT, PROMISED);
        return new ShardCopySelector(0, wanted, expected, self, chance, () -> waited).nodes(view);
    }

    private static ClusterView withOneBehind(long commands, Duration delay) {
        return new ClusterView(
                List.of(copy(A, PROMISED - commands, delay), copy(B, PROMISED, Duration.ZERO)), Map.of());
    }

    private static NodeStatus copy(NodeInfo node, long position, Duration delay) {
        return new NodeStatus(
                node,
                Map.of(),
                Set.of(),
                Map.of(0, new NodeStatus.SearchCopy(true, position, 0, delay, Set.of())),
                WriteCounts.NONE,
                0);
    }

    private static NodeInfo node(String name) {
        return new NodeInfo(
                name,
                "log",
                name,
                UUID.randomUUID(),
                URI.create("http://127.0.0.1"),
                Set.of(Role.INDEXER),
                name,
                Optional.empty());
    }
}
