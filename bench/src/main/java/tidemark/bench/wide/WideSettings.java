package tidemark.bench.wide;

import java.time.Duration;

/**
 * How a wide run measures.
 *
 * @param seed decides the requests' parameters, but not the documents
 * @param loads how many times a dataset is loaded and timed
 * @param diskWait how long after the loads the data folders are measured
 */
public record WideSettings(
        Duration roundTime,
        int warmUpRounds,
        int rounds,
        int clients,
        long seed,
        int loads,
        Duration diskWait,
        boolean reusesIndices,
        boolean keepsIndices) {}
