package tidemark.topology.keys.stored;

import java.util.Arrays;

/** A member of a sorted set. Members are ordered by score, and then by their bytes. */
public record ScoredMember(double score, byte[] member) {
    public boolean isBefore(ScoredMember other) {
        return score == other.score ? Arrays.compareUnsigned(member, other.member) < 0 : score < other.score;
    }
}
