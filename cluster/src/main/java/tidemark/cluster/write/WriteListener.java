package tidemark.cluster.write;

import java.util.List;
import tidemark.core.log.Command;

/**
 * Observes the commands that one call of {@link WriteService} sends, and the writes that it fails itself. The journal
 * uses this to record results.
 */
public interface WriteListener {
    WriteListener NONE = new WriteListener() {};

    /** Runs before each command is built. If it throws, the remaining writes are not sent. */
    default void beforeSending() {}

    /** Returns the command to send in place of the one that holds these writes. */
    default Command wrap(Command command, List<QueuedWrite> writes) {
        return command;
    }

    default void refused(int position, WriteResult result) {}
}
