package tidemark.topology.keys;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.ScanIndex;
import tidemark.topology.keys.stored.StoredSet;

/** Commands on sets. */
final class SetCommands {
    private SetCommands() {}

    static ScanIndex members(KeyCommandCall call) {
        return open(call, call.key()).members();
    }

    static RedisReply change(KeyCommandCall call, BiPredicate<StoredSet, byte[]> change) {
        StoredSet set = open(call, call.key());
        long changes = call.countChanges(1, member -> change.test(set, member));
        if (changes > 0) {
            set.save();
        }
        return RedisReply.of(changes);
    }

    static RedisReply areMembers(KeyCommandCall call) {
        ScanIndex members = members(call);
        return RedisReply.array(call.from(1).stream()
                .map(member -> RedisReply.of(members.contains(member)))
                .toList());
    }

    static RedisReply pop(KeyCommandCall call) {
        call.requireAtMost(2);
        boolean counted = call.count() == 2;
        long count = counted ? call.notNegative(1) : 1;
        StoredSet set = open(call, call.key());
        List<byte[]> popped = new ArrayList<>();
        while (popped.size() < count && set.members().size() > 0) {
            popped.add(set.members().at(call.randomBelow(set.members().size())));
            set.remove(popped.getLast());
        }
        if (!popped.isEmpty()) {
            set.save();
        }
        if (counted) {
            return RedisReply.strings(RedisReply.Shape.SET, popped);
        }
        return popped.isEmpty() ? RedisReply.NIL : RedisReply.of(popped.getFirst());
    }

    static RedisReply move(KeyCommandCall call) {
        StoredSet source = open(call, call.key());
        if (source.members().size() == 0) {
            return RedisReply.of(false);
        }
        StoredSet target = open(call, call.bytes(1));
        byte[] member = call.bytes(2);
        boolean isMember = source.members().contains(member);
        if (isMember && !Arrays.equals(call.key(), call.bytes(1))) {
            source.remove(member);
            source.save();
            if (target.add(member)) {
                target.save();
            }
        }
        return RedisReply.of(isMember);
    }

    static RedisReply union(KeyCommandCall call) {
        Set<ByteBuffer> seen = new HashSet<>();
        return setOf(all(call).stream()
                .flatMap(set -> set.all().stream())
                .filter(member -> seen.add(ByteBuffer.wrap(member))));
    }

    /** Runs SINTER, iterating over only the smallest set. */
    static RedisReply intersection(KeyCommandCall call) {
        List<ScanIndex> sets = all(call).stream()
                .sorted(Comparator.comparingLong(ScanIndex::size))
                .toList();
        return setOf(sets.getFirst().all().stream()
                .filter(member -> sets.stream().skip(1).allMatch(set -> set.contains(member))));
    }

    static RedisReply difference(KeyCommandCall call) {
        List<ScanIndex> sets = all(call);
        List<ScanIndex> others =
                sets.stream().skip(1).filter(set -> set.size() > 0).toList();
        return setOf(sets.getFirst().all().stream()
                .filter(member -> others.stream().noneMatch(set -> set.contains(member))));
    }

    private static List<ScanIndex> all(KeyCommandCall call) {
        return call.from(0).stream().map(key -> open(call, key).members()).toList();
    }

    private static StoredSet open(KeyCommandCall call, byte[] key) {
        return new StoredSet(call.database(), key);
    }

    private static RedisReply setOf(Stream<byte[]> members) {
        return RedisReply.strings(RedisReply.Shape.SET, members.toList());
    }
}
