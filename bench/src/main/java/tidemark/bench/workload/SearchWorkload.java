package tidemark.bench.workload;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import tidemark.bench.client.Response;
import tidemark.bench.data.SearchGenerator;

/** Measures searches of the corpus. Each round has new searches, and every server gets the same ones. */
final class SearchWorkload {
    private static final int SEARCHERS = 4;
    private static final int WRITERS = 2;
    /** A check scans the corpus, so only some answers are checked, after the timing has ended. */
    private static final int CHECKED_ONE_IN = 10;

    private static final int MAX_CHECKS = 300;

    private final WorkloadContext site;
    private final IndexClient index;
    private final SearchGenerator searches;

    SearchWorkload(WorkloadContext site) {
        this.site = site;
        this.index = site.newLoadedIndex();
        this.searches = new SearchGenerator(site.corpus());
    }

    List<Measurement> alone(int round) {
        Queue<Runnable> checks = new ConcurrentLinkedQueue<>();
        LoadTiming timing = search(round, checks);
        checks.forEach(Runnable::run);
        return timing.rateAndTail("searches");
    }

    /** The writers index the same documents again, so that every search still has one right answer. */
    List<Measurement> whileIndexing(int round) {
        AtomicBoolean done = new AtomicBoolean();
        AtomicLong written = new AtomicLong();
        LoadGenerator writers = new LoadGenerator(site.server(), WRITERS, number -> number == 0 || !done.get());
        CompletableFuture<LoadTiming> writing = CompletableFuture.supplyAsync(
                () -> writers.run((connection, turn) -> {
                    long from = turn.number()
                            * IndexClient.BULK_DOCUMENTS
                            % site.corpus().size();
                    long to = Math.min(
                            from + IndexClient.BULK_DOCUMENTS, site.corpus().size());
                    index.bulk(connection, from, to);
                    written.addAndGet(to - from);
                }),
                task -> Thread.ofPlatform().start(task));
        Queue<Runnable> checks = new ConcurrentLinkedQueue<>();
        LoadTiming searching;
        double writeRate;
        try {
            searching = search(round, checks);
        } finally {
            done.set(true);
            writeRate = writing.join().perSecond(written.get());
        }
        index.expectSearchable(site.corpus().size());
        checks.forEach(Runnable::run);
        return List.of(
                searching.rate("searches"), searching.percentile("", 99), Measurement.rate("documents", writeRate));
    }

    private LoadTiming search(int round, Queue<Runnable> checks) {
        String path = index.path("/_search?request_cache=false");
        return site.clients(SEARCHERS).run((connection, turn) -> {
            SearchGenerator.Search search = searches.of(((long) round << 32) + turn.number());
            Response answer =
                    connection.call("POST", path, search.body()).expect(200).expect("/_shards/failed", 0);
            if (turn.number() % CHECKED_ONE_IN == 0 && turn.number() / CHECKED_ONE_IN < MAX_CHECKS) {
                checks.add(() -> search.check().accept(answer.json()));
            }
        });
    }
}
