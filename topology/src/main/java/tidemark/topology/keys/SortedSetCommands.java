package tidemark.topology.keys;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tidemark.core.keys.RedisException;
import tidemark.core.keys.RedisReply;
import tidemark.topology.keys.stored.ScoredMember;
import tidemark.topology.keys.stored.StoredSortedSet;

/** Commands on sorted sets, except those in {@link ZAddCommand} and {@link ZRangeCommand}. */
final class SortedSetCommands {
    private SortedSetCommands() {}

    static StoredSortedSet open(KeyCommandCall call) {
        return new StoredSortedSet(call.database(), call.key());
    }

    static RedisReply score(KeyCommandCall call) {
        return open(call)
                .score(call.bytes(1))
                .<RedisReply>map(RedisReply.Score::new)
                .orElse(RedisReply.NIL);
    }

    static RedisReply count(KeyCommandCall call) {
        return RedisReply.of(SortedSetBounds.ofScores(call.bytes(1), call.bytes(2))
                .ranksIn(open(call))
                .length());
    }

    static RedisReply rank(KeyCommandCall call, boolean reversed) {
        call.requireArity(call.count() <= 3);
        boolean withScore = call.count() == 3;
        if (withScore && !call.keyword(2).equals("WITHSCORE")) {
            throw RedisException.syntax();
        }
        StoredSortedSet set = open(call);
        Optional<ScoredMember> found = find(set, call.bytes(1));
        if (found.isEmpty()) {
            return withScore ? new RedisReply.NilArray() : RedisReply.NIL;
        }
        long before = set.countWhile(other -> other.isBefore(found.get()));
        RedisReply rank = RedisReply.of(reversed ? set.size() - 1 - before : before);
        return withScore
                ? RedisReply.array(
                        List.of(rank, new RedisReply.Score(found.get().score())))
                : rank;
    }

    static RedisReply remove(KeyCommandCall call) {
        StoredSortedSet set = open(call);
        long removed = call.countChanges(1, member -> {
            Optional<ScoredMember> found = find(set, member);
            found.ifPresent(set::remove);
            return found.isPresent();
        });
        if (removed > 0) {
            set.save();
        }
        return RedisReply.of(removed);
    }

    static RedisReply removeByScore(KeyCommandCall call) {
        SortedSetBounds interval = SortedSetBounds.ofScores(call.bytes(1), call.bytes(2));
        StoredSortedSet set = open(call);
        return RedisReply.of(take(set, interval.ranksIn(set), false).size());
    }

    static RedisReply pop(KeyCommandCall call, boolean highest) {
        call.requireAtMost(2);
        boolean counted = call.count() == 2;
        long count = counted ? call.notNegative(1) : 1;
        StoredSortedSet set = open(call);
        List<ScoredMember> popped = take(set, ElementRange.of(0, Math.min(count, set.size())), highest);
        return withScores(counted ? RedisReply.Shape.PAIRS : RedisReply.Shape.ARRAY, popped);
    }

    static List<ScoredMember> entries(StoredSortedSet set, ElementRange ranks, boolean reversed) {
        ElementRange ascending = reversed ? ranks.mirrored(set.size()) : ranks;
        List<ScoredMember> entries = set.between(ascending.from(), ascending.to());
        return reversed ? entries.reversed() : entries;
    }

    static RedisReply withScores(RedisReply.Shape shape, List<ScoredMember> entries) {
        return new RedisReply.Many(
                shape,
                entries.stream()
                        .flatMap(entry -> Stream.of(RedisReply.of(entry.member()), new RedisReply.Score(entry.score())))
                        .toList());
    }

    private static List<ScoredMember> take(StoredSortedSet set, ElementRange ranks, boolean reversed) {
        List<ScoredMember> taken = entries(set, ranks, reversed);
        taken.forEach(set::remove);
        if (!taken.isEmpty()) {
            set.save();
        }
        return taken;
    }

    private static Optional<ScoredMember> find(StoredSortedSet set, byte[] member) {
        return set.score(member).map(score -> new ScoredMember(score, member));
    }
}
