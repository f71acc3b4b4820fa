package tidemark.topology.runtime;

import java.util.OptionalLong;
import java.util.function.Consumer;
import tidemark.core.error.TidemarkException;

/** The ordered, durable log of each partition's commands, as its owner appends to it. Any thread may call. */
public interface CommandLog {
    /**
     * Appends a record. There is no callback for success: once the record is durable, it reaches
     * {@link PartitionRuntime#apply} in the log's order.
     *
     * @param onFailure gets {@code outcome_unknown_exception} if the record may be in the log or may yet get there, and
     *     another error if it never will
     */
    void append(int partition, byte[] record, Consumer<TidemarkException> onFailure);

    /** Returns the offset that the next record will get, if this log knows it for certain without asking anyone. */
    OptionalLong knownEnd(int partition);
}
