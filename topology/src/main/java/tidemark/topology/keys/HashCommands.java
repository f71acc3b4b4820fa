package tidemark.topology.keys;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisNumbers;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.StoredHash;

/** Commands on hashes. */
final class HashCommands {
    private HashCommands() {}

    static StoredHash open(KeyCommandCall call) {
        return new StoredHash(call.database(), call.key());
    }

    /** Sets the fields, and returns how many of them are new. */
    @CanIgnoreReturnValue
    static long set(KeyCommandCall call) {
        call.requireArity(call.count() % 2 == 1);
        StoredHash hash = open(call);
        long added = 0;
        for (int at = 1; at < call.count(); at += 2) {
            added += hash.put(call.bytes(at), call.bytes(at + 1)) ? 1 : 0;
        }
        hash.save();
        return added;
    }

    static RedisReply setAndAcknowledge(KeyCommandCall call) {
        set(call);
        return RedisReply.OK;
    }

    static RedisReply setIfMissing(KeyCommandCall call) {
        return RedisReply.of(open(call).fields().contains(call.bytes(1)) ? 0 : set(call));
    }

    static RedisReply getSome(KeyCommandCall call) {
        return valuesOf(open(call), call.from(1));
    }

    static RedisReply values(KeyCommandCall call) {
        StoredHash hash = open(call);
        return valuesOf(hash, hash.fields().all());
    }

    static RedisReply getAll(KeyCommandCall call) {
        StoredHash hash = open(call);
        return new RedisReply.Many(
                RedisReply.Shape.MAP,
                hash.fields().all().stream()
                        .flatMap(field -> withValue(hash, field))
                        .toList());
    }

    static Stream<RedisReply> withValue(StoredHash hash, byte[] field) {
        return Stream.of(RedisReply.of(field), RedisReply.of(hash.get(field)));
    }

    static RedisReply delete(KeyCommandCall call) {
        StoredHash hash = open(call);
        long removed = call.countChanges(1, hash::remove);
        if (removed > 0) {
            hash.save();
        }
        return RedisReply.of(removed);
    }

    static RedisReply add(KeyCommandCall call) {
        long amount = call.whole(2);
        StoredHash hash = open(call);
        long value = RedisNumbers.parseWhole(valueOrZero(hash, call.bytes(1)))
                .orElseThrow(() -> RedisException.error("hash value is not an integer"));
        long sum = IncrementArithmetic.whole(value, amount);
        hash.put(call.bytes(1), Long.toString(sum).getBytes(US_ASCII));
        hash.save();
        return RedisReply.of(sum);
    }

    static RedisReply addDecimal(KeyCommandCall call) {
        IncrementArithmetic.requireDecimal(call.bytes(2), IncrementArithmetic.NOT_A_FLOAT);
        if (RedisNumbers.isInfinity(call.bytes(2))) {
            throw RedisException.error("value is NaN or Infinity");
        }
        StoredHash hash = open(call);
        byte[] value = valueOrZero(hash, call.bytes(1));
        IncrementArithmetic.requireDecimal(value, "hash value is not a float");
        byte[] sum = IncrementArithmetic.decimal(value, call.bytes(2));
        hash.put(call.bytes(1), sum);
        hash.save();
        return RedisReply.of(sum);
    }

    private static RedisReply valuesOf(StoredHash hash, List<byte[]> fields) {
        return RedisReply.array(
                fields.stream().map(field -> RedisReply.of(hash.get(field))).toList());
    }

    private static byte[] valueOrZero(StoredHash hash, byte[] field) {
        return Objects.requireNonNullElse(hash.get(field), new byte[] {'0'});
    }
}
