package tidemark.bench.workload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;

/** Grows one index, and at each size measures writes and reads. */
record ScaleWorkload(WorkloadContext site) implements PreparedWorkload {
    /** This workload runs only once, so each measurement lasts as long as this many rounds. */
    private static final int ROUNDS = 3;

    @Override
    public List<Measurement> run(int number) {
        IndexClient index = site.newIndex();
        Duration time = site.sizes().round().multipliedBy(ROUNDS);
        List<Measurement> figures = new ArrayList<>();
        long count = 0;
        for (long size : site.sizes().scale()) {
            String at = String.format(Locale.ROOT, "at %,d: ", size);
            site.tell(at + "loading " + index.name());
            figures.add(Measurement.rate(at + "bulk documents", index.load(count, size)));
            index.expectStored(size);
            figures.addAll(index.getAtRandom(LoadGenerator.lasting(site.server(), 1, time), size)
                    .latencies(at + "GET "));
            figures.add(overwrite(index, size, time).rate(at + "single writes"));
            count = size;
        }
        index.expectStored(count);
        return figures;
    }

    /** Overwrites random ids, so that each write has to find its document among all the others. */
    private LoadTiming overwrite(IndexClient index, long size, Duration time) {
        return LoadGenerator.lasting(site.server(), 32, time).run((connection, turn) -> {
            long id = ThreadLocalRandom.current().nextLong(size);
            connection
                    .call("PUT", index.path("/_doc/" + id), site.corpus().source(id))
                    .expect(200);
        });
    }
}
