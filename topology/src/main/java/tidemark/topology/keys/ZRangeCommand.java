package tidemark.topology.keys;

import java.util.List;
import java.util.function.Function;
import tidemark.core.keys.KeyVerb;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.ScoredMember;
import tidemark.topology.keys.stored.StoredSortedSet;

/** A parsed ZRANGE, or one of the older commands whose name fixes the kind and the direction of the range. */
record ZRangeCommand(By by, boolean reversed, boolean withScores, long offset, long count) {
    enum By {
        RANK,
        SCORE,
        MEMBER
    }

    private static final long NO_LIMIT = -1;

    static ZRangeCommand parse(KeyCommandCall call) {
        boolean free = call.verb() == KeyVerb.ZRANGE;
        By by = call.verb() == KeyVerb.ZRANGEBYSCORE ? By.SCORE : By.RANK;
        boolean reversed = call.verb() == KeyVerb.ZREVRANGE;
        boolean withScores = false;
        long offset = 0;
        long count = NO_LIMIT;
        for (int at = 3; at < call.count(); at++) {
            String option = call.keyword(at);
            if (option.equals("WITHSCORES")) {
                withScores = true;
            } else if (option.equals("LIMIT") && at + 2 < call.count()) {
                offset = call.whole(++at);
                count = call.whole(++at);
            } else if (free && !reversed && option.equals("REV")) {
                reversed = true;
            } else if (free && by == By.RANK && (option.equals("BYSCORE") || option.equals("BYLEX"))) {
                by = option.equals("BYLEX") ? By.MEMBER : By.SCORE;
            } else {
                throw RedisException.syntax();
            }
        }
        if (count != NO_LIMIT && by == By.RANK) {
            throw RedisException.error(
                    "syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
        }
        if (withScores && by == By.MEMBER) {
            throw RedisException.error("syntax error, WITHSCORES not supported in combination with BYLEX");
        }
        return new ZRangeCommand(by, reversed, withScores, offset, count);
    }

    RedisReply run(KeyCommandCall call) {
        Function<StoredSortedSet, ElementRange> range = range(call);
        StoredSortedSet set = SortedSetCommands.open(call);
        List<ScoredMember> entries = SortedSetCommands.entries(set, range.apply(set), reversed);
        return withScores
                ? SortedSetCommands.withScores(RedisReply.Shape.PAIRS, entries)
                : RedisReply.strings(
                        RedisReply.Shape.ARRAY,
                        entries.stream().map(ScoredMember::member).toList());
    }

    /**
     * Parses the bounds, so that a bad one is refused before the key is read. The ranks count in the query's direction.
     */
    private Function<StoredSortedSet, ElementRange> range(KeyCommandCall call) {
        if (by == By.RANK) {
            long start = call.whole(1);
            long stop = call.whole(2);
            return set -> ElementRange.ofIndices(start, stop, set.size());
        }
        byte[] min = call.bytes(reversed ? 2 : 1);
        byte[] max = call.bytes(reversed ? 1 : 2);
        SortedSetBounds interval =
                by == By.SCORE ? SortedSetBounds.ofScores(min, max) : SortedSetBounds.ofMembers(min, max);
        return set -> {
            ElementRange ranks = interval.ranksIn(set);
            return (reversed ? ranks.mirrored(set.size()) : ranks).limited(offset, count);
        };
    }
}
