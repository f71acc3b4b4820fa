package tidemark.server.simulation;

import static tidemark.server.simulation.SimulatedLinks.KAFKA;

import java.util.List;
import java.util.function.Consumer;

/** The faults of a simulation. Each is aimed at one node, and ends by itself. */
enum SimulatedFault {
    KILL,
    KILL_ALL,
    CLEAN_STOP,
    PAUSE,
    CUT_FROM_KAFKA,
    CUT_FROM_NODES,
    CUT_ONE_WAY,
    /** The node is cut off from everything, and Kafka reassigns its partitions at once. */
    ISOLATE_AND_EVICT,
    BROKERS_LOSE_POWER,
    FLAKY_NETWORK,
    REBALANCE,
    STEP_WALL_CLOCK;

    void inject(SimulatedCluster cluster, SimulatedNode node, long nanos) {
        EventLoop loop = cluster.loop;
        String name = node.self.name();
        List<String> names =
                cluster.nodes().stream().map(other -> other.self.name()).toList();
        Consumer<String> cutFrom = other -> {
            cluster.links.cut(name, other, nanos);
            cluster.links.cut(other, name, nanos);
        };
        loop.trace(this + " " + name + " for " + EventLoop.seconds(nanos));
        switch (this) {
            case KILL -> kill(cluster, node, nanos);
            case KILL_ALL -> {
                cluster.nodes().forEach(each -> kill(cluster, each, (long) (nanos * loop.random.nextDouble())));
                cluster.kafka.crash(nanos / 2);
            }
            case CLEAN_STOP -> {
                if (node.process.isAlive()) {
                    node.stop(() -> loop.after(nanos, () -> cluster.restart(node, true)));
                }
            }
            case PAUSE -> node.process.pause(nanos);
            case CUT_FROM_KAFKA -> cutFrom.accept(KAFKA);
            case CUT_FROM_NODES -> names.forEach(cutFrom);
            case CUT_ONE_WAY -> cluster.links.cut(loop.chance(0.3) ? KAFKA : loop.pick(names), name, nanos);
            case ISOLATE_AND_EVICT -> {
                names.forEach(cutFrom);
                cutFrom.accept(KAFKA);
                cluster.kafka.remove(member -> member.name.equals(name));
            }
            case BROKERS_LOSE_POWER -> cluster.kafka.crash(nanos);
            case FLAKY_NETWORK -> cluster.links.makeFlaky(nanos);
            case REBALANCE -> cluster.kafka.rebalance();
            case STEP_WALL_CLOCK -> node.process.stepWallClock();
        }
    }

    private static void kill(SimulatedCluster cluster, SimulatedNode node, long downNanos) {
        if (node.process.isAlive()) {
            node.kill();
            cluster.loop.after(downNanos, () -> cluster.restart(node, cluster.loop.chance(0.8)));
        }
    }
}
