package tidemark.bench.workload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongArray;

/** Updates the same documents for a long time, to show whether the server keeps its pace. */
final class SoakWorkload implements PreparedWorkload {
    private static final int CLIENTS = 16;
    /** No two clients share a document, so each client knows which version every reply must have. */
    private static final int DOCUMENTS_EACH = 500;

    private static final int DOCUMENTS = CLIENTS * DOCUMENTS_EACH;
    private static final int STRETCHES = 10;

    private final WorkloadContext site;
    private final IndexClient index;
    private final AtomicLongArray updates = new AtomicLongArray(DOCUMENTS);

    SoakWorkload(WorkloadContext site) {
        this.site = site;
        this.index = site.newIndex();
        index.load(0, DOCUMENTS);
    }

    @Override
    public List<Measurement> run(int number) {
        List<LoadTiming> stretches = new ArrayList<>();
        while (stretches.size() < STRETCHES) {
            LoadTiming timing = update(site.sizes().soak().dividedBy(STRETCHES));
            stretches.add(timing);
            site.tell(String.format(
                    Locale.ROOT,
                    "%d of %d: %,d updates, %,.0f/s",
                    stretches.size(),
                    STRETCHES,
                    timing.count(),
                    timing.perSecond(timing.count())));
        }
        index.expectSearchable(DOCUMENTS);
        LoadGenerator.of(site.server(), CLIENTS, DOCUMENTS).run((connection, turn) -> {
            long made = updates.get((int) turn.number());
            if (made > 0) {
                connection.call("GET", index.path("/_doc/" + turn.number()), "").expect("/_source/bench_updates", made);
            }
        });
        return List.of(
                stretches.getFirst().rate("first tenth: updates"),
                stretches.getFirst().percentile("first tenth: ", 99),
                stretches.getLast().rate("last tenth: updates"),
                stretches.getLast().percentile("last tenth: ", 99));
    }

    private LoadTiming update(Duration time) {
        return LoadGenerator.lasting(site.server(), CLIENTS, time).run((connection, turn) -> {
            int id =
                    turn.client() * DOCUMENTS_EACH + ThreadLocalRandom.current().nextInt(DOCUMENTS_EACH);
            long made = updates.incrementAndGet(id);
            connection
                    .call("POST", index.path("/_update/" + id), "{\"doc\":{\"bench_updates\":" + made + "}}")
                    .expect(200)
                    .expect("/_version", made + 1);
        });
    }
}
