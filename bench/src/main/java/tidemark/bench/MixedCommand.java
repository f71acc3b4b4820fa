package tidemark.bench;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.PrintWriter;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tidemark.bench.client.TargetServer;
import tidemark.bench.data.Corpus;
import tidemark.bench.data.House;
import tidemark.bench.data.HouseSearches;
import tidemark.bench.report.MarkdownTable;
import tidemark.bench.report.ResultRow;
import tidemark.bench.workload.IndexClient;
import tidemark.bench.workload.MixedWorkload;
import tidemark.bench.workload.Trial;
import tidemark.bench.workload.TrialOutcome;

@Command(
        name = "mixed",
        sortOptions = false,
        usageHelpAutoWidth = true,
        description = "Measures searches while the same index is written.")
final class MixedCommand implements Callable<Integer> {
    /** The variants, in the order in which they run. The bulk load is last because it grows the index. */
    enum Variant {
        UPDATES,
        PEER_REFRESHES,
        LARGE_FACET,
        BULK;

        @Override
        public String toString() {
            return Ascii.toLowerCase(name()).replace('_', '-');
        }
    }

    @Mixin
    ServerOptions serverOptions = new ServerOptions();

    @Option(
            names = "--only",
            split = ",",
            paramLabel = "VARIANT",
            description = "Any of ${COMPLETION-CANDIDATES} (default: all).")
    List<Variant> named = List.of(Variant.values());

    @Option(names = "--documents", paramLabel = "N", description = "Listings to search (default: ${DEFAULT-VALUE}).")
    int documents = 100_000;

    @Option(names = "--rate", paramLabel = "N", description = "Updates a second (default: ${DEFAULT-VALUE}).")
    int rate = 200;

    @Option(
            names = "--bulk-documents",
            paramLabel = "N",
            description = "Listings that a round of bulk adds (default: ${DEFAULT-VALUE}).")
    int bulkDocuments = 40_000;

    @Option(names = "--shards", paramLabel = "N", description = "Of the index (default: ${DEFAULT-VALUE}).")
    int shards = 1;

    @Option(names = "--replicas", paramLabel = "N", description = "Of each shard (default: ${DEFAULT-VALUE}).")
    int replicas = 0;

    @Option(names = "--seconds", paramLabel = "S", description = "The length of a round (default: ${DEFAULT-VALUE}).")
    double seconds = 3;

    @Mixin
    RoundOptions rounds = new RoundOptions();

    private final PrintWriter out;
    private final PrintWriter progress;

    MixedCommand(PrintWriter out, PrintWriter progress) {
        this.out = out;
        this.progress = progress;
    }

    @Override
    public Integer call() throws IOException, GeneralSecurityException {
        checkArgument(documents >= 100, "--documents must be at least 100");
        checkArgument(
                rate > 0 && bulkDocuments > 0 && shards > 0,
                "--rate, --bulk-documents and --shards must be at least 1");
        rounds.check();
        checkArgument(replicas >= 0, "--replicas must be at least 0");
        checkArgument(seconds > 0, "--seconds must be above 0");
        List<TargetServer> servers = serverOptions.servers();
        List<String> names = servers.stream().map(ServerOptions::greet).toList();
        List<House> houses = House.generate(documents);
        Corpus corpus = House.corpusOf(houses);
        List<IndexClient> indices = servers.stream()
                .map(server -> new IndexClient(server, "tidemark-bench-" + UUID.randomUUID(), corpus))
                .toList();

        Map<Variant, List<Trial>> trials = new EnumMap<>(Variant.class);
        try {
            List<MixedWorkload> sides = new ArrayList<>();
            for (IndexClient index : indices) {
                progress.println("Loading " + index.server());
                index.createIndex(shards, replicas, corpus.mappings());
                sides.add(new MixedWorkload(index, BenchMain.durationOf(seconds)));
            }
            named.forEach(variant -> trials.put(variant, trialsOf(variant, sides, houses)));
            runRounds(Maps.filterKeys(trials, variant -> variant != Variant.BULK));
            runRounds(Maps.filterKeys(trials, variant -> variant == Variant.BULK));
        } finally {
            indices.forEach(index -> IndexClient.deleteIndex(index.server(), index.name(), progress::println));
        }
        return report(names, trials);
    }

    private List<Trial> trialsOf(Variant variant, List<MixedWorkload> sides, List<House> houses) {
        HouseSearches searches = new HouseSearches(houses, variant == Variant.LARGE_FACET);
        Supplier<Corpus> added = Suppliers.memoize(() -> House.corpusOf(House.generateElsewhere(bulkDocuments)));
        List<Trial> trials = new ArrayList<>();
        for (MixedWorkload side : sides) {
            // A server that is measured alone takes the peer's part.
            boolean refresh = variant == Variant.PEER_REFRESHES && trials.size() == sides.size() - 1;
            trials.add(new Trial(() -> round -> {
                // Each variant has its own searches, so that it finds none of its filters in a cache.
                int seed = round * Variant.values().length
                        + List.of(Variant.values()).indexOf(variant);
                return variant == Variant.BULK
                        ? side.whileLoading(searches, seed, added.get())
                        : side.whileUpdating(searches, seed, rate, refresh);
            }));
        }
        return trials;
    }

    private void runRounds(Map<Variant, List<Trial>> trials) {
        for (int round = 0; round < rounds.warmUp + rounds.counted && !trials.isEmpty(); round++) {
            progress.println("Round " + (round + 1) + " of " + trials.keySet());
            for (List<Trial> sides : trials.values()) {
                Trial.takeTurns(sides, round, round >= rounds.warmUp);
            }
        }
    }

    private int report(List<String> names, Map<Variant, List<Trial>> trials) {
        List<ResultRow> rows = new ArrayList<>();
        int exitCode = 0;
        for (Map.Entry<Variant, List<Trial>> variant : trials.entrySet()) {
            List<TrialOutcome> outcomes =
                    variant.getValue().stream().map(Trial::outcome).toList();
            rows.addAll(ResultRow.of(variant.getKey().toString(), outcomes));
            for (int side = 0; side < names.size(); side++) {
                if (outcomes.get(side) instanceof TrialOutcome.Failed(String reason)) {
                    progress.println(variant.getKey() + " on " + names.get(side) + " FAILED: " + reason);
                    exitCode = 1;
                }
            }
        }
        out.print(MarkdownTable.of(names, rows));
        out.flush();
        return exitCode;
    }
}
