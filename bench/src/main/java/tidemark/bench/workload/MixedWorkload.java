package tidemark.bench.workload;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import tidemark.bench.client.Response;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.data.Corpus;
import tidemark.bench.data.HouseSearches;
import tidemark.bench.data.SearchGenerator.Search;

/**
 * Measures the searches of a housing site on one server while its listings are written. All variants share one index.
 * No write changes what a search matches, so every search has one right answer, however stale the server is.
 */
public final class MixedWorkload {
    private static final int SEARCHERS = 4;
    /** This many updates may await their answers before the next one is late. */
    private static final int UPDATERS = 64;
    /** A check scans the listings, so only this many answers of a round are checked, after the timing has ended. */
    private static final int CHECKS = 40;
    /** Multiples of a large prime visit every listing before they visit one again. */
    private static final long STRIDE = 1_000_000_007;

    private record Answer(long seed, long askedAt, Response response) {}

    private record Update(long value, long acknowledgedAt) {}

    private final IndexClient index;
    private final Duration roundTime;
    private final Map<Long, Update> lastUpdates = new ConcurrentHashMap<>();
    private long updatesSent;
    private long documents;

    /** Loads the listings into the index, which must be empty. */
    public MixedWorkload(IndexClient index, Duration roundTime) {
        this.index = index;
        this.roundTime = roundTime;
        this.documents = index.corpus().size();
        index.load(0, documents);
        index.expectSearchable(documents);
    }

    /** Searches for one round, while single updates arrive at a fixed rate. */
    public List<Measurement> whileUpdating(HouseSearches searches, int round, int perSecond, boolean refresh) {
        Histogram updateNanos = new ConcurrentHistogram(3);
        CompletableFuture<Double> updating = inBackground(() -> update(perSecond, refresh, updateNanos));
        List<Answer> answers = Collections.synchronizedList(new ArrayList<>());
        LoadTiming searching;
        double updateRate;
        try {
            searching = search(LoadGenerator.lasting(index.server(), SEARCHERS, roundTime), searches, round, answers);
        } finally {
            updateRate = updating.join();
        }
        index.expectSearchable(documents);
        check(searches, answers);
        long stale = answers.stream().filter(this::isStale).count();
        if (refresh) {
            WrongAnswer.unlessEqual("stale answers despite refresh=true", 0L, stale);
        }
        return List.of(
                searching.rate("searches"),
                searching.percentile("search ", 99),
                Measurement.rate("updates", updateRate),
                new LoadTiming(roundTime, updateNanos).percentile("update ", 99),
                new Measurement("stale answers", Measurement.Unit.COUNT, (double) stale));
    }

    /** Searches until a bulk load of new documents is searchable. Every server thus grows by as much in each round. */
    public List<Measurement> whileLoading(HouseSearches searches, int round, Corpus added) {
        long from = documents;
        documents += added.size();
        CompletableFuture<List<Measurement>> loading = inBackground(() -> {
            long start = System.nanoTime();
            double acknowledged = new IndexClient(index.server(), index.name(), added).load(from, documents);
            index.expectSearchable(documents);
            return List.of(
                    Measurement.rate("documents acknowledged", acknowledged),
                    Measurement.rate("documents searchable", added.size() * 1e9 / (System.nanoTime() - start)));
        });
        List<Answer> answers = Collections.synchronizedList(new ArrayList<>());
        LoadGenerator searchers =
                new LoadGenerator(index.server(), SEARCHERS, number -> number == 0 || !loading.isDone());
        List<Measurement> figures = new ArrayList<>();
        try {
            LoadTiming searching = search(searchers, searches, round, answers);
            figures.add(searching.rate("searches"));
            figures.addAll(searching.latencies("search "));
        } finally {
            figures.addAll(loading.join());
        }
        check(searches, answers);
        return figures;
    }

    private LoadTiming search(LoadGenerator searchers, HouseSearches searches, int round, List<Answer> answers) {
        String path = index.path("/_search?request_cache=false");
        return searchers.run((connection, turn) -> {
            long seed = ((long) round << 32) + turn.number();
            String body = searches.of(seed).body();
            long askedAt = System.nanoTime();
            answers.add(new Answer(
                    seed, askedAt, connection.call("POST", path, body).expect(200)));
        });
    }

    /** Sends each update when it is due, times it from then, and returns the rate that was achieved. */
    private double update(int perSecond, boolean refresh, Histogram nanos) {
        long start = System.nanoTime();
        long planned = Math.max(1, roundTime.toMillis() * perSecond / 1_000);
        LongPredicate inTime =
                LoadGenerator.lasting(index.server(), UPDATERS, roundTime).goesOn();
        LoadTiming timing = new LoadGenerator(
                        index.server(), UPDATERS, number -> number < planned && inTime.test(number))
                .run((connection, turn) -> {
                    long due = start + turn.number() * 1_000_000_000 / perSecond;
                    Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(due - System.nanoTime()));
                    long value = updatesSent + turn.number() + 1;
                    long id = value * STRIDE % index.corpus().size();
                    String path = index.path("/_update/" + id + (refresh ? "?refresh=true" : ""));
                    connection
                            .call("POST", path, "{\"doc\":{\"n\":" + value + "}}")
                            .expect(200)
                            .expect("/result", "updated");
                    long now = System.nanoTime();
                    lastUpdates.put(id, new Update(value, now));
                    nanos.recordValue(Math.max(0, now - due));
                });
        updatesSent += timing.count();
        return timing.count()
                * 1e9
                / Math.max(roundTime.toNanos(), timing.elapsed().toNanos());
    }

    private static void check(HouseSearches searches, List<Answer> answers) {
        answers.forEach(answer -> answer.response().expect("/_shards/failed", 0));
        // An odd step reaches every kind of search.
        for (int at = 0; at < answers.size(); at += (answers.size() / CHECKS) | 1) {
            Search search = searches.of(answers.get(at).seed());
            search.check().accept(answers.get(at).response().json());
        }
    }

    /** Returns whether a hit lacks an update that was acknowledged before the search was sent. */
    private boolean isStale(Answer answer) {
        return answer.response().json().at("/hits/hits").valueStream().anyMatch(hit -> {
            Update last = lastUpdates.get(hit.path("_id").asLong());
            return last != null
                    && last.acknowledgedAt() - answer.askedAt() < 0
                    && hit.at("/_source/n").asLong() < last.value();
        });
    }

    private static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> Thread.ofPlatform().start(task));
    }
}
