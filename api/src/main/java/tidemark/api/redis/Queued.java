package tidemark.api.redis;

import java.util.function.Supplier;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.Reply;

/** A command between MULTI and EXEC. */
sealed interface Queued {
    record OnKeys(KeyCommand command) implements Queued {}

    /** Runs on this node, once the transaction has gone through. */
    record Local(Supplier<Reply> run) implements Queued {}
}
