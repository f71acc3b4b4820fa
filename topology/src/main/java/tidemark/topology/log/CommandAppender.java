package tidemark.topology.log;

import java.util.function.Consumer;
import tidemark.core.error.TidemarkException;

/** The way from a partition's owner to the commands topic. Any thread may call. */
public sealed interface CommandAppender extends AutoCloseable permits NetworkAppender, CommandQueues {
    /** Success shows only as the command's arrival at the processor. */
    void send(int partition, byte[] record, Consumer<TidemarkException> onFailure);

    /** Drops what has not left for this partition, where that is possible. */
    void abandon(int partition);

    @Override
    void close();
}
