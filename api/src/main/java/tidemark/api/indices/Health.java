package tidemark.api.indices;

import com.google.common.collect.ImmutableMultiset;
import java.util.Locale;

/** The states of some shards at one moment, and what they add up to. */
public record Health(Status status, ImmutableMultiset<ShardState> shards) {

    /** From best to worst. */
    public enum Status {
        GREEN,
        YELLOW,
        RED;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public int count(ShardState state) {
        return shards.count(state);
    }

    public double activePercent() {
        return shards.isEmpty() ? 100 : 100.0 * count(ShardState.STARTED) / shards.size();
    }
}
