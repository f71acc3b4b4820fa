package tidemark.topology.keys.stored;

import java.util.Arrays;

/** A member of a sorted set. Members go by score, and then by their bytes. */
public record Scored(double score, byte[] member) {
    public boolean isBefore(Scored other) {
        return score == other.score ? Arrays.compareUnsigned(member, other.member) < 0 : score < other.score;
    }
}
