package tidemark.topology.machine;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The lock holder that blocked one command, and the holders whose locks the command released. It affects no answer.
 * {@code CommandProcessor} uses it to tell when a blocked command is worth retrying.
 */
public record LockContention(@Nullable UUID blockedBy, List<UUID> released) {
    static final LockContention NONE = new LockContention(null, List.of());
}
