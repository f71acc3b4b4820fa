package tidemark.cluster.health;

import com.google.common.base.Enums;
import com.google.common.collect.ImmutableMultiset;
import java.util.Locale;
import tidemark.core.cluster.HealthStatus;
import tidemark.core.error.ErrorType;

/** The health of a set of shards at one moment: the overall status, and how many shards are in each state. */
public record ClusterHealth(Status status, ImmutableMultiset<ShardState> shards, int nodes, int dataNodes) {

    /** Elasticsearch's health colours, from best to worst. */
    public enum Status {
        GREEN,
        YELLOW,
        RED;

        public static Status named(String label) {
            return Enums.getIfPresent(Status.class, label.toUpperCase(Locale.ROOT))
                    .toJavaUtil()
                    .orElseThrow(() ->
                            ErrorType.ILLEGAL_ARGUMENT.exception("unknown cluster health status [" + label + "]"));
        }

        public static Status of(HealthStatus health) {
            return switch (health) {
                case HEALTHY -> GREEN;
                case LOW_DISK, UNDER_REPLICATED -> YELLOW;
                case NOT_SEARCHABLE, NOT_WRITABLE -> RED;
            };
        }

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public ClusterHealth asRed() {
        return new ClusterHealth(Status.RED, shards, nodes, dataNodes);
    }

    public int count(ShardState state) {
        return shards.count(state);
    }

    public double activePercent() {
        return shards.isEmpty() ? 100 : 100.0 * count(ShardState.STARTED) / shards.size();
    }
}
