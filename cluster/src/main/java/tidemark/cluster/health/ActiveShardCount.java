package tidemark.cluster.health;

import tidemark.core.cluster.ClusterView;
import tidemark.core.cluster.HealthStatus;
import tidemark.core.cluster.ReplicaCounts;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/** {@code wait_for_active_shards}. A number counts the replicas of the shard's log that are in sync. */
public record ActiveShardCount(int count) {
    public static final String PARAM = "wait_for_active_shards";
    public static final ActiveShardCount ONE = new ActiveShardCount(1);

    /** Every replica of the log, the standby, and each replica set's searchable copy. */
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

    /** One copy needs no look at the view: nothing is ever acknowledged with fewer than a majority. */
    public boolean isMet(ClusterView view, int partition) {
        return equals(ALL)
                ? view.healthOf(partition).compareTo(HealthStatus.UNDER_REPLICATED) < 0
                : count <= 1 || active(view, partition) >= count;
    }

    /** Whether waiting is pointless, because the log has fewer replicas than this. */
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
