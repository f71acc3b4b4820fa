package tidemark.bench.wide;

import com.google.common.base.Suppliers;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import tidemark.bench.client.Response;
import tidemark.bench.data.Corpus;
import tidemark.bench.workload.IndexClient;
import tidemark.bench.workload.Measurement;
import tidemark.bench.workload.Trial;
import tidemark.bench.workload.TrialOutcome;

/** Loads the shapes at one size and number of shards, measures the disk, and times the operations. */
public record WideRun(List<WideServer> servers, WideSettings settings, Consumer<String> progress) {
    public List<WideResult> run(List<ShapeFile> files, int size, int shards) {
        List<Dataset> datasets =
                files.stream().map(file -> Dataset.of(file, size, shards)).toList();
        boolean measuresDisk =
                servers.stream().allMatch(server -> server.folder().isPresent());
        List<Double> diskBefore =
                measuresDisk ? servers.stream().map(WideServer::megabytesOnDisk).toList() : List.of();
        List<WideResult> results = new ArrayList<>();
        try {
            List<Dataset> loaded = new ArrayList<>();
            for (Dataset data : datasets) {
                Optional<WideResult> load = load(data, datasets.indexOf(data));
                load.ifPresent(results::add);
                if (load.stream().allMatch(WideResult::isSound)) {
                    loaded.add(data);
                }
            }
            if (measuresDisk && results.size() == datasets.size() && loaded.size() == datasets.size()) {
                results.add(diskGrowth(diskBefore, String.format(Locale.ROOT, "disk (size %,d in %d)", size, shards)));
            }
            // All writes come last, since the merges that they leave behind would slow the searches.
            loaded.forEach(data -> results.addAll(time(data, operations(data, false))));
            loaded.forEach(data -> results.addAll(time(data.forWrites(), operations(data, true))));
        } finally {
            for (Dataset data : datasets) {
                delete(data.forWrites());
                if (!settings.keepsIndices()) {
                    delete(data);
                }
            }
        }
        return results;
    }

    /** Loads a dataset where it is needed, and returns a result if a load failed or every server's load was timed. */
    private Optional<WideResult> load(Dataset data, int turn) {
        List<WideServer> lacking = servers.stream()
                .filter(server -> !settings.reusesIndices() || !holds(server, data))
                .toList();
        Dataset small = data.forWrites();
        Supplier<Corpus> smallCorpus = Suppliers.memoize(small::generate);
        Supplier<Corpus> corpus = Suppliers.memoize(data::generate);
        List<Trial> trials = servers.stream()
                .map(server -> new Trial(() -> {
                    // The small index comes first, because loading it also warms the server up.
                    if (lacking.contains(server) || !operations(data, true).isEmpty()) {
                        load(server, small, smallCorpus.get());
                    }
                    return round -> lacking.contains(server) ? List.of(load(server, data, corpus.get())) : List.of();
                }))
                .toList();
        for (int round = 0; round < settings.loads(); round++) {
            Trial.takeTurns(trials, turn + round, true);
        }
        String name = data.file().loadName();
        List<TrialOutcome> outcomes = trials.stream()
                .map(Trial::outcome)
                .map(outcome -> outcome instanceof TrialOutcome.Measured && lacking.size() < servers.size()
                        ? new TrialOutcome.NotSupported("an index was reused")
                        : outcome)
                .toList();
        return Optional.of(new WideResult(name, data.title(name), outcomes, Optional.empty()))
                .filter(result -> !result.isSound() || lacking.size() == servers.size());
    }

    @CanIgnoreReturnValue
    private Measurement load(WideServer server, Dataset data, Corpus corpus) {
        progress.accept("Loading " + data.index() + " on " + server.target());
        IndexClient index = new IndexClient(server.target(), data.index(), corpus);
        IndexClient.deleteIndex(server.target(), data.index(), progress);
        IndexClient.deleteIndex(server.target(), data.target(), progress);
        index.createIndex(data.shards(), 0, corpus.mappings());
        long start = System.nanoTime();
        index.load(0, corpus.size());
        index.expectSearchable(corpus.size());
        double perSecond = corpus.size() * 1e9 / (System.nanoTime() - start);
        // Left to itself, the server would commit during some later measurement.
        server.target().call("POST", "/" + data.index() + "/_flush", "").expect(200);
        return Measurement.rate("searchable documents", perSecond);
    }

    private static boolean holds(WideServer server, Dataset data) {
        Response count = server.target().call("GET", "/" + data.index() + "/_count", "");
        return count.status() == 200 && count.json().path("count").asInt() == data.documents();
    }

    private WideResult diskGrowth(List<Double> before, String title) {
        progress.accept("Measuring the disk in " + settings.diskWait().toSeconds() + " s");
        Uninterruptibles.sleepUninterruptibly(settings.diskWait());
        List<TrialOutcome> outcomes = new ArrayList<>();
        for (int side = 0; side < servers.size(); side++) {
            double growth = servers.get(side).megabytesOnDisk() - before.get(side);
            outcomes.add(new TrialOutcome.Measured(
                    List.of(List.of(new Measurement("growth", Measurement.Unit.MEGABYTES, growth)))));
        }
        return new WideResult("disk", title, outcomes, Optional.empty());
    }

    /** Runs a round of every operation before the next round of any, so that a slow moment spoils only one round. */
    private List<WideResult> time(Dataset data, List<RequestTemplate> operations) {
        List<OperationTrial> trials = operations.stream()
                .map(operation -> new OperationTrial(operation, data, servers, settings, progress))
                .toList();
        // Round 0 runs each operation once, to learn how many runs fit in a round.
        int last = settings.warmUpRounds() + settings.rounds();
        for (int round = 0; round <= last && !trials.isEmpty(); round++) {
            progress.accept("Round " + round + " of " + trials.size() + " operations on " + data.index());
            for (OperationTrial trial : trials) {
                trial.runRound(round, round > settings.warmUpRounds());
            }
        }
        trials.stream()
                .filter(trial -> !trial.foundAnything())
                .forEach(trial -> progress.accept(trial.result().title() + " found nothing"));
        return trials.stream().map(OperationTrial::result).toList();
    }

    private static List<RequestTemplate> operations(Dataset data, boolean writes) {
        return data.file().operations().stream()
                .filter(operation -> operation.kind().writes() == writes)
                .toList();
    }

    private void delete(Dataset data) {
        servers.forEach(server -> IndexClient.deleteIndex(server.target(), data.index(), progress));
    }
}
