package tidemark.topology.keys;

import java.util.OptionalLong;
import tidemark.core.keys.Reply;
import tidemark.topology.keys.stored.KeyState;
import tidemark.topology.keys.stored.Kind;

/** Commands that read or replace whole strings. */
final class StringCommands {
    private StringCommands() {}

    static KeyState find(Call call) {
        return call.database().find(call.key(), Kind.STRING);
    }

    static Reply get(Call call) {
        return valueOf(call, find(call));
    }

    static Reply getAll(Call call) {
        return Reply.array(call.from(0).stream()
                .map(key -> valueOf(call, call.database().find(key)))
                .toList());
    }

    static Reply getAndDelete(Call call) {
        KeyState found = find(call);
        Reply value = valueOf(call, found);
        if (found.exists()) {
            call.database().delete(call.key(), found);
        }
        return value;
    }

    static Reply getAndExpire(Call call) {
        SetOptions options = SetOptions.ofGetEx(call);
        KeyState found = find(call);
        Reply value = valueOf(call, found);
        if (found.exists()) {
            options.expiry(call).ifPresent(expiry -> call.database().expireAt(call.key(), found, expiry));
            if (options.lifetime().equals("PERSIST") && found.expires()) {
                call.database().persist(call.key(), found);
            }
        }
        return value;
    }

    static Reply set(Call call, SetOptions options) {
        OptionalLong asked = options.expiry(call);
        KeyState found = options.get() ? find(call) : call.database().find(call.key());
        Reply acknowledgement = options.allows(found) ? Reply.OK : Reply.NIL;
        Reply reply = options.get() ? valueOf(call, found) : acknowledgement;
        if (!options.allows(found)) {
            return reply;
        }
        if (asked.isEmpty() || asked.getAsLong() > call.now()) {
            long otherwise = options.lifetime().equals("KEEPTTL") ? found.keptExpiry() : KeyState.NO_EXPIRY;
            call.database().putString(call.key(), found, call.bytes(1), asked.orElse(otherwise));
        } else if (found.exists()) {
            call.database().delete(call.key(), found);
        }
        return reply;
    }

    static Reply setExpiring(Call call, Deadline deadline) {
        replace(call, call.key(), call.bytes(2), deadline.positiveExpiry(call, 1));
        return Reply.OK;
    }

    static Reply setAll(Call call) {
        call.requireArity(call.count() % 2 == 0);
        for (int at = 0; at < call.count(); at += 2) {
            replace(call, call.bytes(at), call.bytes(at + 1), KeyState.NO_EXPIRY);
        }
        return Reply.OK;
    }

    static Reply setAllIfMissing(Call call) {
        call.requireArity(call.count() % 2 == 0);
        boolean allMissing = call.verb().keys().among(call.from(0)).stream()
                .map(call.database()::find)
                .noneMatch(KeyState::exists);
        if (allMissing) {
            setAll(call);
        }
        return Reply.of(allMissing);
    }

    private static void replace(Call call, byte[] key, byte[] value, long expiry) {
        call.database().putString(key, call.database().find(key), value, expiry);
    }

    private static Reply valueOf(Call call, KeyState found) {
        return Reply.of(call.database().string(found));
    }
}
