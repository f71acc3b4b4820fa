package tidemark.bench.workload;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.BiFunction;
import tidemark.bench.client.BenchConnection;
import tidemark.bench.client.BenchJson;
import tidemark.bench.client.Response;

/** Measures many clients adding 1 to a few counters. Each retries until it succeeds, and no increment may be lost. */
final class HotCounterWorkload {
    private static final int CLIENTS = 16;
    private static final int COUNTERS = 4;

    private final WorkloadContext site;
    private final IndexClient index;

    private HotCounterWorkload(WorkloadContext site) {
        this.site = site;
        this.index = site.newIndex(1, BenchJson.object());
    }

    static LoadTiming compareAndSet(WorkloadContext site) {
        HotCounterWorkload counters = new HotCounterWorkload(site);
        return counters.race(counters::readAndWrite);
    }

    static LoadTiming script(WorkloadContext site) {
        HotCounterWorkload counters = new HotCounterWorkload(site);
        return counters.race(counters::update);
    }

    private LoadTiming race(BiFunction<BenchConnection, Integer, Response> attempt) {
        for (int counter = 0; counter < COUNTERS; counter++) {
            site.server().call("PUT", pathOf(counter), "{\"n\":0}").expect(201);
        }
        AtomicLongArray commits = new AtomicLongArray(COUNTERS);
        LoadTiming timing = site.clients(CLIENTS).run((connection, turn) -> {
            int counter = turn.client() % COUNTERS;
            Response answer;
            do {
                answer = attempt.apply(connection, counter);
            } while (answer.status() == 409);
            answer.expect(200);
            commits.incrementAndGet(counter);
        });
        for (int counter = 0; counter < COUNTERS; counter++) {
            site.server()
                    .call("GET", pathOf(counter), "")
                    .expect("/_source/n", commits.get(counter))
                    .expect("/_version", commits.get(counter) + 1);
        }
        return timing;
    }

    private Response readAndWrite(BenchConnection connection, int counter) {
        JsonNode seen = connection.call("GET", pathOf(counter), "").expect(200).json();
        return connection.call(
                "PUT",
                pathOf(counter) + "?if_seq_no=" + seen.path("_seq_no").asLong() + "&if_primary_term="
                        + seen.path("_primary_term").asLong(),
                "{\"n\":" + (seen.at("/_source/n").asLong() + 1) + "}");
    }

    private Response update(BenchConnection connection, int counter) {
        return connection.call(
                "POST",
                index.path("/_update/" + counter + "?retry_on_conflict=100"),
                "{\"script\":{\"source\":\"ctx._source.n += 1\"}}");
    }

    private String pathOf(int counter) {
        return index.path("/_doc/" + counter);
    }
}
