package tidemark.topology.keys;

import java.util.OptionalLong;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.KeyState;
import tidemark.topology.keys.stored.RedisType;

/** Commands that read or replace whole strings. */
final class StringCommands {
    private StringCommands() {}

    static KeyState find(KeyCommandCall call) {
        return call.database().find(call.key(), RedisType.STRING);
    }

    static RedisReply get(KeyCommandCall call) {
        return valueOf(call, find(call));
    }

    static RedisReply getAll(KeyCommandCall call) {
        return RedisReply.array(call.from(0).stream()
                .map(key -> valueOf(call, call.database().find(key)))
                .toList());
    }

    static RedisReply getAndDelete(KeyCommandCall call) {
        KeyState found = find(call);
        RedisReply value = valueOf(call, found);
        if (found.exists()) {
            call.database().delete(call.key(), found);
        }
        return value;
    }

    static RedisReply getAndExpire(KeyCommandCall call) {
        SetOptions options = SetOptions.ofGetEx(call);
        KeyState found = find(call);
        RedisReply value = valueOf(call, found);
        if (found.exists()) {
            options.expiry(call).ifPresent(expiry -> call.database().expireAt(call.key(), found, expiry));
            if (options.lifetime().equals("PERSIST") && found.expires()) {
                call.database().persist(call.key(), found);
            }
        }
        return value;
    }

    static RedisReply set(KeyCommandCall call, SetOptions options) {
        OptionalLong asked = options.expiry(call);
        KeyState found = options.get() ? find(call) : call.database().find(call.key());
        RedisReply acknowledgement = options.allows(found) ? RedisReply.OK : RedisReply.NIL;
        RedisReply reply = options.get() ? valueOf(call, found) : acknowledgement;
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

    static RedisReply setExpiring(KeyCommandCall call, ExpiryOption deadline) {
        replace(call, call.key(), call.bytes(2), deadline.positiveExpiry(call, 1));
        return RedisReply.OK;
    }

    static RedisReply setAll(KeyCommandCall call) {
        call.requireArity(call.count() % 2 == 0);
        for (int at = 0; at < call.count(); at += 2) {
            replace(call, call.bytes(at), call.bytes(at + 1), KeyState.NO_EXPIRY);
        }
        return RedisReply.OK;
    }

    static RedisReply setAllIfMissing(KeyCommandCall call) {
        call.requireArity(call.count() % 2 == 0);
        boolean allMissing = call.verb().keys().among(call.from(0)).stream()
                .map(call.database()::find)
                .noneMatch(KeyState::exists);
        if (allMissing) {
            setAll(call);
        }
        return RedisReply.of(allMissing);
    }

    private static void replace(KeyCommandCall call, byte[] key, byte[] value, long expiry) {
        call.database().putString(key, call.database().find(key), value, expiry);
    }

    private static RedisReply valueOf(KeyCommandCall call, KeyState found) {
        return RedisReply.of(call.database().string(found));
    }
}
