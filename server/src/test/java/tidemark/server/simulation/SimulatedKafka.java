package tidemark.server.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tidemark.core.log.Topics;

/** The commands topic, the committed changelogs, and the consumer group that assigns the partitions. */
final class SimulatedKafka {
    private static final long SESSION_TIMEOUT = Topics.SESSION_TIMEOUT.toNanos();

    /** A record that a broker has written and not yet synced. Nobody can read it, and a crash loses it. */
    private record Unsynced(byte[] record, Consumer<Boolean> onSyncedOrLost) {}

    final class Partition {
        final List<byte[]> commands = new ArrayList<>();
        final TreeMap<byte[], byte[]> documents = new TreeMap<>(Arrays::compareUnsigned);
        final TreeMap<byte[], byte[]> internal = new TreeMap<>(Arrays::compareUnsigned);
        private final List<Unsynced> tail = new ArrayList<>();
        private SimulatedStreams assignee;

        /** The only member that may commit to the changelogs. */
        private SimulatedStreams holder;

        long end() {
            return (long) commands.size() + tail.size();
        }

        void append(byte[] record, Consumer<Boolean> onSyncedOrLost) {
            tail.add(new Unsynced(record, onSyncedOrLost));
            loop.after(loop.chance(0.02) ? loop.between(0, 200) : loop.between(0.2, 3), () -> endTail(true));
        }

        private void endTail(boolean synced) {
            List<Unsynced> ended = List.copyOf(tail);
            tail.clear();
            for (Unsynced unsynced : ended) {
                if (synced) {
                    commands.add(unsynced.record());
                }
                unsynced.onSyncedOrLost().accept(synced);
            }
        }
    }

    final List<Partition> partitions;
    long removedMembers;
    private final EventLoop loop;
    private final Map<SimulatedStreams, Long> lastHeartbeats = new LinkedHashMap<>();
    private long downUntil;
    private long rebalancingUntil;

    SimulatedKafka(EventLoop loop, int partitionCount) {
        this.loop = loop;
        this.partitions = Stream.generate(Partition::new).limit(partitionCount).toList();
    }

    boolean isUp() {
        return loop.now() >= downUntil;
    }

    /** Cuts the brokers' power. */
    void crash(long downNanos) {
        downUntil = loop.now() + downNanos;
        partitions.forEach(partition -> partition.endTail(false));
        lastHeartbeats.replaceAll((member, time) -> downUntil);
    }

    /** Keeps a member in the group, or lets it join. A restarted node takes the place of its earlier process. */
    void heartbeat(SimulatedStreams member) {
        if (lastHeartbeats.put(member, loop.now()) == null) {
            remove(other -> other != member && other.name.equals(member.name));
            rebalance();
        }
        remove(other -> loop.now() - lastHeartbeats.get(other) > SESSION_TIMEOUT);
    }

    void remove(Predicate<SimulatedStreams> isGone) {
        List<SimulatedStreams> gone =
                lastHeartbeats.keySet().stream().filter(isGone).toList();
        if (!gone.isEmpty()) {
            removedMembers += gone.size();
            gone.forEach(lastHeartbeats::remove);
            for (Partition partition : partitions) {
                partition.holder = gone.contains(partition.holder) ? null : partition.holder;
            }
            rebalance();
        }
    }

    /** Assigns the partitions that have no member, and now and then moves one that has. */
    void rebalance() {
        List<SimulatedStreams> members = List.copyOf(lastHeartbeats.keySet());
        rebalancingUntil = loop.now() + loop.between(0, 400);
        for (Partition partition : partitions) {
            if (!lastHeartbeats.containsKey(partition.assignee) || loop.chance(0.3)) {
                partition.assignee = members.isEmpty() ? null : loop.pick(members);
            }
        }
    }

    boolean isAssigned(int partition, SimulatedStreams member) {
        return partitions.get(partition).assignee == member;
    }

    boolean holds(int partition, SimulatedStreams member) {
        return partitions.get(partition).holder == member;
    }

    /** Gives a partition to its assignee, once the earlier holder has released it or has left the group. */
    boolean tryAcquire(int number, SimulatedStreams member) {
        Partition partition = partitions.get(number);
        if (partition.assignee == member && partition.holder == null && loop.now() >= rebalancingUntil) {
            partition.holder = member;
        }
        return partition.holder == member;
    }

    void release(int partition) {
        partitions.get(partition).holder = null;
    }
}
