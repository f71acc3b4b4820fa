package tidemark.topology.keys;

import java.util.Arrays;
import java.util.function.Predicate;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisNumbers;
import tidemark.topology.keys.stored.ScoredMember;
import tidemark.topology.keys.stored.StoredSortedSet;

/**
 * The minimum and maximum of a sorted set range. {@code before} matches the members below the range, and {@code
 * notAfter} matches those below it or in it.
 */
record SortedSetBounds(Predicate<ScoredMember> before, Predicate<ScoredMember> notAfter) {
    static SortedSetBounds ofScores(byte[] min, byte[] max) {
        return new SortedSetBounds(belowScore(min, isOpen(min)), belowScore(max, !isOpen(max)));
    }

    /** Parses the bounds of a BYLEX range. As in Redis, the result is meaningful only if all scores are equal. */
    static SortedSetBounds ofMembers(byte[] min, byte[] max) {
        return new SortedSetBounds(belowMember(min, isOpen(min)), belowMember(max, !isOpen(max)));
    }

    ElementRange ranksIn(StoredSortedSet set) {
        return ElementRange.of(set.countWhile(before), set.countWhile(notAfter));
    }

    private static Predicate<ScoredMember> belowScore(byte[] bound, boolean orEqual) {
        byte[] number = isOpen(bound) ? afterFirst(bound) : bound;
        double limit = number.length == 0
                ? 0
                : RedisNumbers.parseScore(number).orElseThrow(() -> RedisException.error("min or max is not a float"));
        return entry -> entry.score() < limit || (orEqual && entry.score() == limit);
    }

    private static Predicate<ScoredMember> belowMember(byte[] bound, boolean orEqual) {
        if (bound.length == 1 && (bound[0] == '-' || bound[0] == '+')) {
            return entry -> bound[0] == '+';
        }
        if (bound.length == 0 || (bound[0] != '[' && !isOpen(bound))) {
            throw RedisException.error("min or max not valid string range item");
        }
        byte[] limit = afterFirst(bound);
        return entry -> Arrays.compareUnsigned(entry.member(), limit) < (orEqual ? 1 : 0);
    }

    private static boolean isOpen(byte[] bound) {
        return bound.length > 0 && bound[0] == '(';
    }

    private static byte[] afterFirst(byte[] bound) {
        return Arrays.copyOfRange(bound, 1, bound.length);
    }
}
