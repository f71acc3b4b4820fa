package tidemark.topology.keys;

import java.util.Arrays;
import java.util.function.Predicate;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisNumbers;
import tidemark.topology.keys.stored.Scored;
import tidemark.topology.keys.stored.StoredSortedSet;

/** A stretch of a sorted set, as two tests: which members come before it, and which do not come after it. */
record Interval(Predicate<Scored> before, Predicate<Scored> notAfter) {
    static Interval ofScores(byte[] min, byte[] max) {
        return new Interval(belowScore(min, isOpen(min)), belowScore(max, !isOpen(max)));
    }

    /** Meaningful only where all scores are equal. */
    static Interval ofMembers(byte[] min, byte[] max) {
        return new Interval(belowMember(min, isOpen(min)), belowMember(max, !isOpen(max)));
    }

    Span ranksIn(StoredSortedSet set) {
        return Span.of(set.countWhile(before), set.countWhile(notAfter));
    }

    private static Predicate<Scored> belowScore(byte[] bound, boolean orEqual) {
        byte[] number = isOpen(bound) ? afterFirst(bound) : bound;
        double limit = number.length == 0
                ? 0
                : RedisNumbers.parseScore(number).orElseThrow(() -> RedisException.error("min or max is not a float"));
        return entry -> entry.score() < limit || (orEqual && entry.score() == limit);
    }

    private static Predicate<Scored> belowMember(byte[] bound, boolean orEqual) {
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
