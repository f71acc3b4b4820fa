package tidemark.topology.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Arrays;
import java.util.Objects;
import tidemark.core.keys.KeyLimits;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisNumbers;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.KeyState;

/** Commands on parts of a string, and on strings that are numbers. An edit keeps the key's expiry. */
final class StringEditCommands {
    private StringEditCommands() {}

    static RedisReply length(KeyCommandCall call) {
        return RedisReply.of(StringCommands.find(call).content().size());
    }

    static RedisReply getRange(KeyCommandCall call) {
        long start = call.whole(1);
        long stop = call.whole(2);
        byte[] value = valueOr(call, StringCommands.find(call), "");
        // Unlike LRANGE, GETRANGE still returns the first byte if the range stops before the start of the string.
        boolean backwards = start < 0 && stop < 0 && start > stop;
        ElementRange span = backwards ? ElementRange.EMPTY : ElementRange.ofIndices(start, Math.max(stop, -value.length), value.length);
        return RedisReply.of(Arrays.copyOfRange(value, (int) span.from(), (int) span.to()));
    }

    static RedisReply append(KeyCommandCall call) {
        KeyState found = StringCommands.find(call);
        return overwrite(call, found, found.content().size(), call.bytes(1));
    }

    static RedisReply setRange(KeyCommandCall call) {
        long offset = call.whole(1);
        if (offset < 0) {
            throw RedisException.error("offset is out of range");
        }
        KeyState found = StringCommands.find(call);
        return call.bytes(2).length == 0
                ? RedisReply.of(found.content().size())
                : overwrite(call, found, offset, call.bytes(2));
    }

    static RedisReply add(KeyCommandCall call, long amount) {
        KeyState found = StringCommands.find(call);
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
        KeyState found = StringCommands.find(call);
        byte[] value = valueOr(call, found, "0");
        IncrementArithmetic.requireDecimal(value, IncrementArithmetic.NOT_A_FLOAT);
        IncrementArithmetic.requireDecimal(call.bytes(1), IncrementArithmetic.NOT_A_FLOAT);
        byte[] sum = IncrementArithmetic.decimal(value, call.bytes(1));
        store(call, found, sum);
        return RedisReply.of(sum);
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
