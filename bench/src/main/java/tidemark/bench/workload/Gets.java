package tidemark.bench.workload;

import java.util.List;
import tidemark.bench.client.Connection;

/** Measures real-time reads of random documents. */
final class Gets implements Round {
    private final Site site;
    private final Index index;

    Gets(Site site) {
        this.site = site;
        this.index = site.newLoadedIndex();
    }

    @Override
    public List<Figure> run(int number) {
        int count = site.corpus().size();
        try (Connection connection = site.server().connect()) {
            // This checks that the reads are real-time: a new document must be found without a refresh.
            index.create(connection, (long) count + number, "");
            index.get(connection, (long) count + number);
        }
        return index.getAtRandom(site.clients(32), count).rateAndTail("reads");
    }
}
