package tidemark.api.rest.cluster;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.api.http.Params;
import tidemark.cluster.health.ClusterHealth;
import tidemark.cluster.health.ShardState;
import tidemark.core.error.ErrorType;

/** The {@code wait_for} parameters of a health request. */
final class HealthConditions {
    /** Shards never relocate and catalog changes never queue, so the last two conditions are always met. */
    static final List<String> PARAMS = List.of(
            "wait_for_status",
            "wait_for_active_shards",
            "wait_for_nodes",
            "wait_for_no_initializing_shards",
            "wait_for_no_relocating_shards",
            "wait_for_events");

    private static final Pattern NODES = Pattern.compile("(>=|<=|>|<|ge\\(|le\\(|gt\\(|lt\\(|)(\\d{1,9})\\)?");

    private HealthConditions() {}

    static Predicate<ClusterHealth> parse(Params params) {
        ClusterHealth.Status worst = ClusterHealth.Status.named(params.string("wait_for_status", "red"));
        boolean allActive = params.string("wait_for_active_shards", "").equals("all");
        int active = allActive ? 0 : params.integer("wait_for_active_shards", 0);
        boolean noneInitializing = params.bool("wait_for_no_initializing_shards", false);
        String nodes = params.string("wait_for_nodes", ">=0");
        return health -> satisfies(health.nodes(), nodes)
                && health.status().compareTo(worst) <= 0
                && health.count(ShardState.STARTED)
                        >= (allActive ? health.shards().size() : active)
                && (!noneInitializing || health.count(ShardState.INITIALIZING) == 0);
    }

    private static boolean satisfies(int nodeCount, String wanted) {
        Matcher parts = NODES.matcher(wanted);
        if (!parts.matches()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[wait_for_nodes] must be a number, or a comparison such as >=2, but found [" + wanted + "]");
        }
        int number = Integer.parseInt(parts.group(2));
        return switch (parts.group(1)) {
            case ">=", "ge(" -> nodeCount >= number;
            case "<=", "le(" -> nodeCount <= number;
            case ">", "gt(" -> nodeCount > number;
            case "<", "lt(" -> nodeCount < number;
            default -> nodeCount == number;
        };
    }
}
