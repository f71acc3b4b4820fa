package tidemark.cluster.health;

import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.HealthStatus;
import tidemark.core.cluster.ReplicaCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/** The value of {@code wait_for_active_shards}. A number counts the in-sync replicas of the shard's Kafka partition. */
public record ActiveShardCount(int count) {
    public static final String PARAM = "wait_for_active_shards";
    public static final ActiveShardCount ONE = new ActiveShardCount(1);

    /** Requires every replica of the Kafka partition, the standby, and each replica set's searchable copy. */
    public static final ActiveShardCount ALL = new ActiveShardCount(-1);

    public static ActiveShardCount parse(JsonCursor value) {
        if (value.string().equals("all")) {
            return ALL;
        }
        if (value.integer() < 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + PARAM + "] cannot be negative");
        }
        return new ActiveShardCount(value.integer());
    }

    /**
     * Returns whether enough copies are active. A count of one is always met, since no write is acknowledged by fewer
     * than a majority of the replicas.
     */
    public boolean isMet(ClusterView view, int partition) {
        return equals(ALL)
                ? view.healthOf(partition).compareTo(HealthStatus.UNDER_REPLICATED) < 0
                : count <= 1 || active(view, partition) >= count;
    }

    /** Returns whether waiting is pointless, because the partition has fewer replicas than this count. */
    public boolean isOutOfReach(ClusterView view, int partition) {
        return view.logOf(partition)
                .filter(log -> Math.max(log.assigned(), log.wanted()) < count)
                .isPresent();
    }

    public String shortfall(ClusterView view, int partition) {
        return "Not enough active copies to meet shard count of [" + (equals(ALL) ? "ALL" : count) + "] (have "
                + active(view, partition) + (equals(ALL) ? " of the log" : ", needed " + count) + ")";
    }

    private static int active(ClusterView view, int partition) {
        return view.logOf(partition).map(ReplicaCounts::inSync).orElse(0);
    }
}
