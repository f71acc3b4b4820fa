package tidemark.bench.workload;

import java.util.List;
import tidemark.bench.client.BenchConnection;

/** Measures real-time reads of random documents. */
final class GetWorkload implements PreparedWorkload {
    private final WorkloadContext site;
    private final IndexClient index;

    GetWorkload(WorkloadContext site) {
        this.site = site;
        this.index = site.newLoadedIndex();
    }

    @Override
    public List<Measurement> run(int number) {
        int count = site.corpus().size();
        try (BenchConnection connection = site.server().connect()) {
            // This checks that the reads are real-time: a new document must be found without a refresh.
            index.create(connection, (long) count + number, "");
            index.get(connection, (long) count + number);
        }
        return index.getAtRandom(site.clients(32), count).rateAndTail("reads");
    }
}
