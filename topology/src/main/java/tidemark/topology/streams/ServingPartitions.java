package tidemark.topology.streams;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import tidemark.core.error.ErrorType;

/** The partitions whose takeover this node has applied. Any thread may call. */
final class ServingPartitions {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Map<Integer, OwnedPartition> serving = new ConcurrentHashMap<>();

    synchronized void add(OwnedPartition partition) {
        serving.put(partition.number(), partition);
        notifyAll();
    }

    void remove(OwnedPartition partition) {
        serving.remove(partition.number(), partition);
    }

    boolean contains(int number) {
        return serving.containsKey(number);
    }

    OwnedPartition await(int number) {
        OwnedPartition partition = serving.get(number);
        return partition != null ? partition : awaitTakeover(number);
    }

    private synchronized OwnedPartition awaitTakeover(int number) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        try {
            for (long left = PATIENCE.toNanos(); left > 0; left = deadline - System.nanoTime()) {
                OwnedPartition partition = serving.get(number);
                if (partition != null) {
                    return partition;
                }
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        throw ErrorType.UNAVAILABLE_SHARDS.exception("partition [" + number + "] has no owner");
    }
}
