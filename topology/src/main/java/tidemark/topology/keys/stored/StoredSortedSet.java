package tidemark.topology.keys.stored;

import com.google.common.primitives.Longs;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A sorted set, opened for one command: a hash of scores, and a tree that has the members in order. */
public final class StoredSortedSet {
    private final CollectionHandle handle;
    private final StoredHash scores;
    private final RankTree order;

    public StoredSortedSet(Database database, byte[] key) {
        handle = new CollectionHandle(database, key, RedisType.ZSET);
        scores = new StoredHash(handle);
        order = new RankTree(handle);
    }

    public ScanIndex members() {
        return scores.fields();
    }

    public long size() {
        return members().size();
    }

    public Optional<Double> score(byte[] member) {
        return Optional.ofNullable(scores.get(member)).map(bits -> Double.longBitsToDouble(Longs.fromByteArray(bits)));
    }

    public void put(byte[] member, double score) {
        score(member).ifPresent(old -> order.remove(new ScoredMember(old, member)));
        scores.put(member, Longs.toByteArray(Double.doubleToLongBits(score)));
        order.add(new ScoredMember(score, member));
    }

    /** Removes a member, which must be present with this score. */
    public void remove(ScoredMember entry) {
        scores.remove(entry.member());
        order.remove(entry);
    }

    /** Counts the leading members that pass the test. Once a member fails it, all later members must fail it too. */
    public long countWhile(Predicate<ScoredMember> test) {
        return order.countWhile(test);
    }

    public List<ScoredMember> between(long fromRank, long toRank) {
        return order.between(fromRank, toRank);
    }

    /** Saves the key. Call it once after all changes, and only if there were any. */
    public void save() {
        handle.save(size(), order.save());
    }
}
