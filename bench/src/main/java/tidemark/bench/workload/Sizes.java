package tidemark.bench.workload;

import java.time.Duration;
import java.util.SortedSet;

/**
 * How much the workloads do.
 *
 * @param scale the numbers of documents at which {@link Scale} measures
 */
public record Sizes(Duration round, SortedSet<Long> scale, Duration soak) {}
