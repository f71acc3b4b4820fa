package tidemark.cluster.write;

import java.util.List;
import tidemark.core.log.Command;

/** Sees what one call of the {@link WriteService} sends, and what it refuses without asking a shard. */
public interface WriteListener {
    WriteListener NONE = new WriteListener() {};

    /** Called before each command is made. If it throws, the writes that are left are not sent. */
    default void beforeSending() {}

    /** The command to send in place of the one that holds these writes. */
    default Command cover(Command command, List<QueuedWrite> writes) {
        return command;
    }

    default void refused(int position, WriteResult result) {}
}
