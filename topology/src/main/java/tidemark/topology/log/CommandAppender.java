package tidemark.topology.log;

import java.util.function.Consumer;
import tidemark.core.error.TidemarkException;

/** Sends an owner's commands to the commands topic. Any thread may call. */
public sealed interface CommandAppender extends AutoCloseable permits NetworkAppender, CommandQueues {
    /** Sends a command. There is no callback for success: the command then arrives at the partition's processor. */
    void send(int partition, byte[] record, Consumer<TidemarkException> onFailure);

    /** Drops this partition's commands that have not been sent yet, where that is possible. */
    void abandon(int partition);

    @Override
    void close();
}
