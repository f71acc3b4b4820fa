package tidemark.core.log;

import java.util.Deque;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;

/**
 * Gives ids to one sender's commands for one partition. Any thread may call.
 *
 * <p>The first half of an id names a slot, and the second counts the commands that have used it. A slot carries one
 * command at a time, so the partition needs to keep only its last answer. That replaces one entry again and again, where
 * an entry for each command would also need a deletion for each.
 */
public final class CommandSlots {
    private final Supplier<UUID> randomIds;

    /** The next id of each free slot. The most recently used comes first, so that few slots stay in use. */
    private final Deque<UUID> free = new ConcurrentLinkedDeque<>();

    public CommandSlots(Supplier<UUID> randomIds) {
        this.randomIds = randomIds;
    }

    public static long slotOf(UUID id) {
        return id.getMostSignificantBits();
    }

    public static long sequenceOf(UUID id) {
        return id.getLeastSignificantBits();
    }

    public UUID acquire() {
        UUID next = free.pollFirst();
        return next != null ? next : new UUID(slotOf(randomIds.get()), 0);
    }

    /** Frees the slot of a command that will not be sent again. */
    public void release(UUID id) {
        free.addFirst(new UUID(slotOf(id), sequenceOf(id) + 1));
    }
}
