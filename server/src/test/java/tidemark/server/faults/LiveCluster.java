package tidemark.server.faults;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.awaitility.core.ConditionFactory;

/** A running testbed. It knows which process has which role, and waits for the cluster to be healthy. */
final class LiveCluster {
    /** Longer than the session time-outs of the nodes' groups. */
    private static final Duration STEADY_TIME = Duration.ofSeconds(8);

    private static final Duration STEADY_TIMEOUT = Duration.ofMinutes(1);

    private final Testbed testbed;
    private final KafkaView kafka;
    private final Report report;
    private final Map<Service, FaultClient> clients = new LinkedHashMap<>();
    private final Canaries canaries;

    LiveCluster(Testbed testbed, KafkaView kafka, Report report) throws IOException, InterruptedException {
        this.testbed = testbed;
        this.kafka = kafka;
        this.report = report;
        for (Service broker : testbed.brokers()) {
            broker.start();
        }
        awaitBrokers();
        for (Service node : testbed.nodes()) {
            node.start();
            clients.put(node, testbed.clientOf(node, report));
        }
        awaitSettled();
        canaries = new Canaries(clients().getFirst(), testbed.partitions());
        awaitHealth();
    }

    Testbed testbed() {
        return testbed;
    }

    Canaries canaries() {
        return canaries;
    }

    List<FaultClient> clients() {
        return List.copyOf(clients.values());
    }

    FaultClient clientOf(Service node) {
        return clients.get(node);
    }

    Service ownerOf(int partition) {
        return patiently("an owner").until(() -> kafka.ownersByPartition().get(partition), Objects::nonNull);
    }

    Service leaderOf(int partition) {
        return patiently("a leader").until(() -> kafka.leaderOf(partition), Objects::nonNull);
    }

    void awaitBrokers() {
        patiently("every broker").until(kafka::hasEveryBroker);
    }

    /** Returns once every node takes writes and searches, and Kafka has all its copies. */
    void awaitHealth() {
        awaitSettled();
        clients().forEach(canaries::search);
        canaries.write(clients().getFirst());
        patiently("every copy in sync").until(kafka::hasEveryCopyInSync);
    }

    /**
     * A node that keeps losing its partitions and winning them back looks healthy in between. So this waits until no
     * term and no membership has changed for a while, and until every node shows a write without being told to refresh.
     */
    void checkSteadiness() throws InterruptedException {
        Stopwatch waited = Stopwatch.createStarted();
        Stopwatch steady = Stopwatch.createStarted();
        Set<String> before = leadership();
        while (steady.elapsed().compareTo(STEADY_TIME) < 0) {
            Thread.sleep(Duration.ofMillis(500));
            Set<String> now = leadership();
            if (!now.equals(before)) {
                if (waited.elapsed().compareTo(STEADY_TIMEOUT) > 0) {
                    report.violation("the cluster does not come to rest; the latest change is "
                            + Sets.symmetricDifference(before, now));
                    break;
                }
                before = now;
                steady.reset().start();
            }
        }
        List<ShardRevision> written = canaries.write(clients().getFirst());
        for (FaultClient client : clients()) {
            patiently("a periodic refresh on " + client.node()).until(() -> canaries.areSearchable(client, written));
        }
    }

    private Set<String> leadership() {
        List<Long> terms = canaries.write(clients().getFirst()).stream()
                .map(ShardRevision::term)
                .toList();
        return Sets.union(
                Set.of("terms " + terms), patiently("the groups").until(kafka::memberships, Objects::nonNull));
    }

    void awaitColour(FaultClient client, String colour) {
        patiently(colour + " on " + client.node()).until(client::colour, colour::equals);
    }

    private void awaitSettled() {
        for (FaultClient client : clients()) {
            patiently(client.node()).until(() -> client.send("GET", "/", "").isSuccess());
        }
        patiently("settled owners").until(kafka::hasSettledOwners);
    }

    private ConditionFactory patiently(String awaited) {
        return await(awaited)
                .atMost(Duration.ofMinutes(4))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptions()
                .failFast(this::restartTheDead);
    }

    /** A process that exits by itself is always a violation, but it is restarted, as it would be under Docker. */
    private boolean restartTheDead() throws IOException {
        for (Service service : testbed.all()) {
            if (service.hasDiedByItself()) {
                report.violation(service + " ended by itself");
                if (report.violations().size() > 10) {
                    return true;
                }
                service.start();
            }
        }
        return false;
    }
}
