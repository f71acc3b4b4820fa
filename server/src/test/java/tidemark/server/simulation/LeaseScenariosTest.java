package tidemark.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;
import tidemark.core.log.CatalogEntries;

/** What leases cost and save, in simulated time. Each test runs for several seeds. */
class LeaseScenariosTest {
    private static final Duration LIMIT = Duration.ofMinutes(1);
    private static final int CATALOG = CatalogEntries.PARTITION;

    private EventLoop loop;
    private SimulatedCluster cluster;
    private AppendHistory history;

    @RepeatedTest(5)
    void readsAppendOnlyToRenewTheLease(RepetitionInfo run) {
        SimulatedNode node = start(run, 1, 1, false);
        long before = commandsLogged();

        readFor(node, Duration.ofSeconds(10));

        assertThat(history.answered()).isGreaterThan(900);
        assertThat(commandsLogged() - before).isBetween(10L, 25L);
    }

    @RepeatedTest(5)
    void onTheEmbeddedBrokerReadsAppendNothing(RepetitionInfo run) {
        SimulatedNode node = start(run, 1, 1, true);
        long before = commandsLogged();

        readFor(node, Duration.ofSeconds(10));

        assertThat(commandsLogged()).isEqualTo(before);
    }

    @RepeatedTest(5)
    void anIdleNodeThatIsAloneAppendsNothing(RepetitionInfo run) {
        start(run, 1, 1, false);
        loop.runFor(Duration.ofMinutes(2));
        long before = commandsLogged();

        loop.runFor(Duration.ofMinutes(2));

        assertThat(commandsLogged()).isEqualTo(before);
    }

    @RepeatedTest(5)
    void noRequestWaitsForTheCatalogWhileItsOwnerIsReplaced(RepetitionInfo run) {
        start(run, 3, 3, false);
        SimulatedNode owner = cluster.ownerOf(CATALOG).orElseThrow();
        SimulatedNode survivor = otherThan(owner);

        owner.process.pause(LIMIT.toNanos());

        for (int i = 0; i < 150; i++) {
            cluster.call(
                    survivor,
                    Duration.ofMillis(1),
                    services -> services.catalogs().current());
            loop.runFor(Duration.ofMillis(100));
        }
    }

    @RepeatedTest(5)
    void aSilentOwnerIsReplacedLongBeforeItsSessionEnds(RepetitionInfo run) {
        start(run, 1, 3, false);
        SimulatedNode owner = cluster.ownerOf(CATALOG).orElseThrow();

        owner.process.pause(LIMIT.toNanos());

        cluster.call(otherThan(owner), Duration.ofSeconds(4), services -> {
            AppendWorkload.append(services, history.begin("write"), "a");
            return true;
        });
        assertThat(history.answered()).isOne();
    }

    @RepeatedTest(5)
    void aNodeThatIsCutOffFromTheOthersEvictsNoneOfThem(RepetitionInfo run) {
        start(run, 1, 3, false);
        SimulatedNode owner = cluster.ownerOf(CATALOG).orElseThrow();
        SimulatedNode outsider = otherThan(owner);
        // The outsider keeps answering the others, but hears nothing from them.
        outsider.transport.loseAllCalls();
        long evictions = cluster.kafka.removedMembers;

        loop.runFor(Duration.ofSeconds(10));

        assertThat(cluster.kafka.removedMembers).isEqualTo(evictions);
        assertThat(outsider.connection.directory().view().nodes()).hasSize(1);
    }

    @RepeatedTest(5)
    void aChangeOfTheCatalogWaitsForANodeThatWasKilledButNotForOneThatStopped(RepetitionInfo run) {
        start(run, 1, 1, false, 2);
        List<SimulatedNode> nodes = cluster.nodes();

        nodes.get(1).stop(() -> {});
        loop.runFor(Duration.ofMillis(500));
        cluster.call(nodes.getFirst(), Duration.ofSeconds(1), services -> AppendWorkload.appendAlias(services, 1));
        loop.runFor(Duration.ofSeconds(1));
        nodes.get(2).kill();
        long killed = loop.now();
        cluster.call(nodes.getFirst(), LIMIT, services -> AppendWorkload.appendAlias(services, 2));

        assertThat(Duration.ofNanos(loop.now() - killed)).isBetween(Duration.ofSeconds(4), Duration.ofSeconds(9));
    }

    @CanIgnoreReturnValue
    private SimulatedNode start(RepetitionInfo run, int partitions, int stores, boolean hostsBroker) {
        return start(run, partitions, stores, hostsBroker, 0);
    }

    @CanIgnoreReturnValue
    private SimulatedNode start(RepetitionInfo run, int partitions, int stores, boolean hostsBroker, int apiNodes) {
        loop = new EventLoop(run.getCurrentRepetition(), line -> {});
        history = new AppendHistory(loop::now);
        cluster = new SimulatedCluster(loop, partitions, stores, apiNodes, hostsBroker);
        cluster.call(cluster.nodes().getFirst(), LIMIT, AppendWorkload::createIndex);
        loop.runFor(Duration.ofSeconds(5));
        return cluster.nodes().getFirst();
    }

    private void readFor(SimulatedNode node, Duration time) {
        for (long end = loop.now() + time.toNanos(); loop.now() < end; loop.runFor(Duration.ofMillis(10))) {
            cluster.call(node, LIMIT, services -> AppendWorkload.get(services, history.begin("read"), "a"));
        }
    }

    private SimulatedNode otherThan(SimulatedNode node) {
        return cluster.nodes().stream()
                .filter(other -> other != node)
                .findFirst()
                .orElseThrow();
    }

    private long commandsLogged() {
        return cluster.kafka.partitions.stream()
                .mapToLong(SimulatedKafka.Partition::end)
                .sum();
    }
}
