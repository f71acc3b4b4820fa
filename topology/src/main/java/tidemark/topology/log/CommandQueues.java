package tidemark.topology.log;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.LogLimits;

/**
 * Queues commands for their partition's stream thread, whose {@link AppendingConsumer} appends them to the embedded
 * broker. Any thread may call.
 */
public final class CommandQueues implements CommandAppender {
    private static final int MAX_BATCH_BYTES = 4 << 20;
    private static final long MAX_QUEUED_BYTES = 2L * LogLimits.MAX_KAFKA_BATCH_BYTES;

    private final List<Queue> queues;
    private volatile boolean closed;

    public CommandQueues(int partitions) {
        queues = Stream.generate(Queue::new).limit(partitions).toList();
    }

    @Override
    public void send(int partition, byte[] record, Consumer<TidemarkException> onFailure) {
        if (closed) {
            onFailure.accept(ErrorType.UNAVAILABLE_SHARDS.exception("the node is stopping"));
        } else if (!queues.get(partition).offer(record)) {
            onFailure.accept(CommandLog.overloaded());
        }
    }

    /** Waits until one of these partitions has a command or the timeout passes. It may also return early. */
    void await(Collection<TopicPartition> partitions, Duration timeout) {
        for (TopicPartition partition : partitions) {
            if (queues.get(partition.partition()).watch()) {
                return;
            }
        }
        LockSupport.parkNanos(this, timeout.toNanos());
    }

    /** Removes and returns a partition's oldest commands, up to the size of one batch. */
    List<byte[]> take(int partition) {
        return queues.get(partition).take();
    }

    void putBack(int partition, List<byte[]> batch) {
        queues.get(partition).putBack(batch);
    }

    @Override
    public void abandon(int partition) {
        queues.get(partition).clear();
    }

    @Override
    public void close() {
        closed = true;
    }

    private static final class Queue {
        private final Deque<byte[]> records = new ArrayDeque<>();
        private long bytes;
        private @Nullable Thread watcher;

        boolean offer(byte[] record) {
            Thread toWake;
            synchronized (this) {
                if (bytes >= MAX_QUEUED_BYTES) {
                    return false;
                }
                records.add(record);
                bytes += record.length;
                toWake = watcher;
            }
            LockSupport.unpark(toWake);
            return true;
        }

        /** Registers this thread to be woken by the next command, and returns whether one is queued already. */
        synchronized boolean watch() {
            watcher = Thread.currentThread();
            return !records.isEmpty();
        }

        synchronized List<byte[]> take() {
            List<byte[]> batch = new ArrayList<>();
            long taken = 0;
            while (!records.isEmpty() && (batch.isEmpty() || taken + records.getFirst().length <= MAX_BATCH_BYTES)) {
                batch.add(records.removeFirst());
                taken += batch.getLast().length;
            }
            bytes -= taken;
            return batch;
        }

        synchronized void putBack(List<byte[]> batch) {
            for (byte[] record : batch.reversed()) {
                records.addFirst(record);
                bytes += record.length;
            }
        }

        synchronized void clear() {
            records.clear();
            bytes = 0;
        }
    }
}
