package tidemark.topology.log;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.topology.runtime.CommandLog;

/**
 * The commands topic as an owner uses it. Besides appending, it hands the owner its own records once they are durable,
 * so that it need not fetch them. Only the stream thread that a partition is assigned to may wait for and take them.
 */
public sealed interface CommandsTopic extends CommandLog, AutoCloseable permits ProducerCommands, EmbeddedCommands {
    /** A record that this process appended, and that is durable. */
    record Acknowledged(long offset, byte[] value) {}

    /** Waits until one of these partitions may have records to take, or the timeout passes. It may also return early. */
    void await(Collection<TopicPartition> partitions, Duration timeout);

    /** Returns the records that have become durable since the last call, in the order of their offsets. */
    Map<TopicPartition, List<Acknowledged>> takeAcknowledged(Collection<TopicPartition> partitions);

    /**
     * Returns the lowest offset that the topic has given to a second record since the last call, which proves that it had
     * lost the first. Any thread may call.
     */
    OptionalLong takeReusedOffset(int partition);

    /** Drops the records of a partition that have not been taken. */
    void discard(int partition);

    @Override
    void close();

    static TidemarkException overloaded() {
        return ErrorType.ES_REJECTED_EXECUTION.exception(
                "too many writes are waiting for the log; none of this one was applied");
    }
}
