package tidemark.api.byquery;

import java.time.Duration;

/**
 * How a job proceeds.
 *
 * @param maxDocuments the job ends once it has written this many
 * @param writesPerSecond infinite when the job is not throttled
 * @param timeout how long each write may wait for its shard
 */
public record Policy(
        long maxDocuments, boolean proceedOnConflict, double writesPerSecond, boolean refresh, Duration timeout) {}
