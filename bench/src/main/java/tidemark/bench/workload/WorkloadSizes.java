package tidemark.bench.workload;

import java.time.Duration;
import java.util.SortedSet;

/**
 * The durations and document counts of the workloads.
 *
 * @param scale the numbers of documents at which {@link ScaleWorkload} measures
 */
public record WorkloadSizes(Duration round, SortedSet<Long> scale, Duration soak) {}
