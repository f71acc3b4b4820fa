package tidemark.topology.keys;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.Database;
import tidemark.topology.keys.stored.KeyState;
import tidemark.topology.keys.stored.RedisType;

/** Commands on keys of any kind. */
final class KeyCommands {
    private KeyCommands() {}

    static RedisReply delete(KeyCommandCall call) {
        return RedisReply.of(call.countChanges(0, key -> {
            KeyState found = call.database().find(key);
            if (found.exists()) {
                call.database().delete(key, found);
            }
            return found.exists();
        }));
    }

    static RedisReply exists(KeyCommandCall call) {
        return RedisReply.of(call.from(0).stream()
                .map(call.database()::find)
                .filter(KeyState::exists)
                .count());
    }

    static RedisReply type(KeyCommandCall call) {
        return new RedisReply.Status(
                Ascii.toLowerCase(call.database().find(call.key()).kind().name()));
    }

    static RedisReply rename(KeyCommandCall call) {
        KeyState found = call.database().find(call.key());
        if (!found.exists()) {
            throw RedisException.error("no such key");
        }
        if (!Arrays.equals(call.key(), call.bytes(1))) {
            call.database().rename(call.key(), found, call.bytes(1));
        }
        return RedisReply.OK;
    }

    static RedisReply keys(KeyCommandCall call) {
        Database database = call.database();
        return RedisReply.strings(
                RedisReply.Shape.ARRAY,
                database.keys().all().stream()
                        .filter(call.glob(0)::matches)
                        .filter(key -> database.peek(key) != RedisType.NONE)
                        .toList());
    }

    /**
     * Runs FLUSHDB or FLUSHALL. SYNC and ASYNC behave alike: the keys vanish at once, and their space is freed later.
     */
    static RedisReply flush(KeyCommandCall call, Stream<Database> databases) {
        call.requireAtMost(1);
        if (call.count() == 1 && !List.of("SYNC", "ASYNC").contains(call.keyword(0))) {
            throw RedisException.syntax();
        }
        databases.forEach(Database::flush);
        return RedisReply.OK;
    }

    /**
     * Replies with the keyspace's position, a counter that rises with every change. EXEC uses it to tell whether a
     * watched key has changed since. Watched keys that have already expired are deleted first, so that their deletion
     * does not count as such a change.
     */
    static RedisReply watch(KeyCommandCall call) {
        call.from(0).forEach(call.database()::find);
        return RedisReply.of(call.keyspace().position());
    }
}
