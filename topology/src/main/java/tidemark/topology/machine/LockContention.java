package tidemark.topology.machine;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Whom one command had to wait for, and whom it stopped others waiting for. It affects no answer: it tells the owner
 * when a retry is worth making.
 */
public record LockContention(@Nullable UUID blockedBy, List<UUID> released) {
    static final LockContention NONE = new LockContention(null, List.of());
}
