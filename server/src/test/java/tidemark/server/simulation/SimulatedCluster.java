package tidemark.server.simulation;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import tidemark.cluster.WriteServices;
import tidemark.core.memory.MemoryBudget;

/** The nodes of one simulation, with the Kafka and the network that they share. */
final class SimulatedCluster {
    final EventLoop loop;
    final SimulatedLinks links;
    final SimulatedKafka kafka;
    final MemoryBudget memory = new MemoryBudget(1 << 28);
    private final int stores;
    private final boolean firstHostsBroker;
    private final Map<String, SimulatedNode> nodes = new TreeMap<>();
    private Consumer<SimulatedNode> onStart = node -> {};

    /** Starts nodes with the store role, and then those that only take requests. */
    SimulatedCluster(EventLoop loop, int partitions, int stores, int apiNodes, boolean firstHostsBroker) {
        this.loop = loop;
        this.links = new SimulatedLinks(loop);
        this.kafka = new SimulatedKafka(loop, partitions);
        this.stores = stores;
        this.firstHostsBroker = firstHostsBroker;
        for (int number = 0; number < stores + apiNodes; number++) {
            start("node" + number, "id" + number);
        }
    }

    List<SimulatedNode> nodes() {
        return List.copyOf(nodes.values());
    }

    Set<URI> addresses() {
        return nodes.values().stream()
                .map(node -> node.self.url())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    SimulatedNode listeningAt(URI url) {
        SimulatedNode node = nodes.get(url.getHost());
        return node.isListening() ? node : null;
    }

    boolean isWhole() {
        return nodes.values().stream().allMatch(SimulatedNode::isListening);
    }

    Optional<SimulatedNode> ownerOf(int partition) {
        return nodes.values().stream().filter(node -> node.owns(partition)).findFirst();
    }

    /** Runs a task for each running node, and for each that starts later. */
    void onEveryNode(Consumer<SimulatedNode> task) {
        onStart = task;
        nodes.values().forEach(task);
    }

    /** Starts a node again. One that has lost its disk gets a new id. */
    void restart(SimulatedNode ended, boolean keepsDisk) {
        loop.trace("start " + ended.self.name() + (keepsDisk ? "" : " on an empty disk"));
        start(ended.self.name(), keepsDisk ? ended.self.id() : ended.self.id() + "+");
    }

    /** Runs work on a thread of the node, and the cluster until that work has ended. */
    @CanIgnoreReturnValue
    <T> T call(SimulatedNode node, Duration limit, Function<WriteServices, T> work) {
        CompletableFuture<T> result = node.process.supplyAsync("client", () -> work.apply(node.services));
        if (!loop.runUntil(result::isDone, limit)) {
            throw new AssertionError("no answer from " + node.self.name() + " within " + limit);
        }
        return result.join();
    }

    private void start(String name, String id) {
        int number = name.charAt(name.length() - 1) - '0';
        SimulatedNode node = new SimulatedNode(this, name, id, number < stores, firstHostsBroker && number == 0);
        nodes.put(name, node);
        onStart.accept(node);
    }
}
