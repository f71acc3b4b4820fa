package tidemark.topology.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import tidemark.core.keys.KeyLimits;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisNumbers;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.KeyState;
import tidemark.topology.keys.stored.RedisType;

/** Commands on strings, including counters. A command that edits a string in place keeps the key's expiry. */
final class StringCommands {
    private StringCommands() {}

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

    static RedisReply setExpiring(KeyCommandCall call, ExpiryOption option) {
        replace(call, call.key(), call.bytes(2), option.positiveExpiry(call, 1));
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

    static RedisReply length(KeyCommandCall call) {
        return RedisReply.of(find(call).content().size());
    }

    static RedisReply getRange(KeyCommandCall call) {
        long start = call.whole(1);
        long stop = call.whole(2);
        byte[] value = valueOr(call, find(call), "");
        // Unlike LRANGE, GETRANGE still returns the first byte if the range stops before the start of the string.
        boolean backwards = start < 0 && stop < 0 && start > stop;
        ElementRange span = backwards
                ? ElementRange.EMPTY
                : ElementRange.ofIndices(start, Math.max(stop, -value.length), value.length);
        return RedisReply.of(Arrays.copyOfRange(value, (int) span.from(), (int) span.to()));
    }

    static RedisReply append(KeyCommandCall call) {
        KeyState found = find(call);
        return overwrite(call, found, found.content().size(), call.bytes(1));
    }

    static RedisReply setRange(KeyCommandCall call) {
        long offset = call.whole(1);
        if (offset < 0) {
            throw RedisException.error("offset is out of range");
        }
        KeyState found = find(call);
        return call.bytes(2).length == 0
                ? RedisReply.of(found.content().size())
                : overwrite(call, found, offset, call.bytes(2));
    }

    static RedisReply add(KeyCommandCall call, long amount) {
        KeyState found = find(call);
        long sum = IncrementArithmetic.whole(RedisNumbers.whole(valueOr(call, found, "0")), amount);
        store(call, found, Long.toString(sum).getBytes(US_ASCII));
        return RedisReply.of(sum);
    }

    static RedisReply subtract(KeyCommandCall call, long amount) {
        if (amount == Long.MIN_VALUE) {
            throw RedisException.error("decrement would overflow");
        }
        return add(call, -amount);
    }

    static RedisReply addDecimal(KeyCommandCall call) {
        KeyState found = find(call);
        byte[] value = valueOr(call, found, "0");
        IncrementArithmetic.requireDecimal(value, IncrementArithmetic.NOT_A_FLOAT);
        IncrementArithmetic.requireDecimal(call.bytes(1), IncrementArithmetic.NOT_A_FLOAT);
        byte[] sum = IncrementArithmetic.decimal(value, call.bytes(1));
        store(call, found, sum);
        return RedisReply.of(sum);
    }

    private static KeyState find(KeyCommandCall call) {
        return call.database().find(call.key(), RedisType.STRING);
    }

    private static void replace(KeyCommandCall call, byte[] key, byte[] value, long expiry) {
        call.database().putString(key, call.database().find(key), value, expiry);
    }

    private static RedisReply valueOf(KeyCommandCall call, KeyState found) {
        return RedisReply.of(call.database().string(found));
    }

    private static RedisReply overwrite(KeyCommandCall call, KeyState found, long offset, byte[] part) {
        if (offset > KeyLimits.MAX_STRING_BYTES - part.length) {
            throw RedisException.pastLimit("string exceeds maximum allowed size (proto-max-bulk-len)", "");
        }
        byte[] old = valueOr(call, found, "");
        int length = Math.max(old.length, (int) offset + part.length);
        call.spendBytes(length);
        byte[] value = Arrays.copyOf(old, length);
        System.arraycopy(part, 0, value, (int) offset, part.length);
        store(call, found, value);
        return RedisReply.of(length);
    }

    private static byte[] valueOr(KeyCommandCall call, KeyState found, String otherwise) {
        return Objects.requireNonNullElse(call.database().string(found), otherwise.getBytes(US_ASCII));
    }

    private static void store(KeyCommandCall call, KeyState found, byte[] value) {
        call.database().putString(call.key(), found, value, found.keptExpiry());
    }
}
