package tidemark.cluster.move;

import com.google.common.collect.ImmutableSortedMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.catalog.IndexCreation;
import tidemark.cluster.catalog.IndexDefinitionCheck;
import tidemark.core.catalog.Alias;
import tidemark.core.catalog.Catalog;
import tidemark.core.catalog.FlatSettings;
import tidemark.core.catalog.IndexAccess;
import tidemark.core.catalog.IndexLifecycle;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexNames;
import tidemark.core.catalog.IndexStage;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.ShardOwners;

/** Starts, awaits and cancels moves and copies of indices. Any thread may call. {@link MoveDriver} runs them. */
public record MoveService(CatalogService catalogs, ShardOwners owners, IndexCreation creation, Cluster cluster) {
    private static final int MAX_RUNNING = 8;
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);

    /** Starts a move, and returns the source as it then is. */
    public IndexMetadata start(String name, MoveRequest request) {
        cluster.view().requireDiskSpace();
        UUID id = owners.environment().randomId();
        return catalogs.update(catalog -> {
                    IndexMetadata source = catalog.wholeIndex(
                            name, request.copyName().isPresent() ? IndexAccess.READ : IndexAccess.WRITE_METADATA);
                    requireIdle(source, catalog);
                    IndexMetadata moving = source.at(plan(id, source, request, catalog));
                    IndexMetadata target =
                            IndexDefinitionCheck.searchable(moving.moveTarget().orElseThrow());
                    // The target's aliases are tried out now, so that a conflict does not end the move at its last
                    // step.
                    Catalog unused = catalog.with(target);
                    return catalog.with(moving);
                })
                .wholeIndex(name, IndexAccess.MONITOR);
    }

    /** Waits until the move has ended, and returns its failure if it has one. */
    public Optional<Failure> awaitEnd(IndexMetadata started) {
        UUID id = ((IndexStage.Moving) started.stage()).id();
        while (true) {
            switch (latest(started).stage()) {
                case IndexStage.Moving move when move.id().equals(id) -> {}
                case IndexStage.MoveEnded(UUID ended, Optional<Failure> failure)
                when ended.equals(id) -> {
                    return failure;
                }
                default -> throw unknown("another move has followed it");
            }
        }
    }

    public void cancel(String name) {
        catalogs.update(catalog -> {
            IndexMetadata index = catalog.wholeIndex(name, IndexAccess.MONITOR);
            if (!(index.stage() instanceof IndexStage.Moving move)) {
                throw ErrorType.RESOURCE_NOT_FOUND.exception("[" + index.name() + "] is not being moved or copied");
            }
            return catalog.with(index.at(new IndexStage.MoveEnded(
                    move.id(), Optional.of(ErrorType.TASK_CANCELLED.failure("the move was cancelled")))));
        });
    }

    private IndexStage plan(UUID id, IndexMetadata source, MoveRequest request, Catalog catalog) {
        String name = request.copyName().orElse(source.name());
        FlatSettings settings = request.settingsFor(source);
        if (request.copyName().isPresent()) {
            IndexCreation.checkIsFree(catalog, name);
            settings = IndexLifecycle.startingAnew(settings)
                    .with("index.provided_name", name)
                    .with(
                            "index.creation_date",
                            Long.toString(owners.environment().currentTimeMillis()));
        }
        Map<String, Alias> aliases = request.spec().aliasesOf(name, creation.clock());
        aliases.keySet().forEach(IndexNames::checkAlias);
        aliases.values().forEach(IndexDefinitionCheck::checkFilter);
        int shards = source.settings().overlaidWith(settings).numberOfShards();
        // The shards that a move leaves will be gone, so they do not count as load.
        List<Integer> leastLoaded =
                creation.place(catalog, name, shards, request.copyName().isPresent() ? List.of() : source.shards());
        return new IndexStage.Moving(
                id,
                owners.environment().randomId(),
                false,
                name,
                settings,
                request.partitions().isEmpty() ? leastLoaded : inTurn(request.partitions(), shards, catalog),
                ImmutableSortedMap.copyOf(aliases));
    }

    private List<Integer> inTurn(List<Integer> given, int shards, Catalog catalog) {
        int count = catalogs.partitionsOf(catalog).count();
        if (given.size() > shards || given.stream().anyMatch(partition -> partition < 0 || partition >= count)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[partitions] must list at most " + shards
                    + " partitions, one for each shard, with numbers from 0 to " + (count - 1));
        }
        return IntStream.range(0, shards)
                .mapToObj(shard -> given.get(shard % given.size()))
                .toList();
    }

    private static void requireIdle(IndexMetadata source, Catalog catalog) {
        if (source.stage() instanceof IndexStage.Moving || source.remapTarget().isPresent()) {
            throw ErrorType.RESOURCE_ALREADY_EXISTS.exception(
                    "[" + source.name()
                            + "] is already being moved, copied or remapped; wait for that, or cancel it with DELETE _move or _remap");
        }
        if (catalog.indices().stream()
                        .filter(index -> index.stage() instanceof IndexStage.Moving)
                        .count()
                >= MAX_RUNNING) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception(MAX_RUNNING + " indices are already being moved or copied");
        }
    }

    private IndexMetadata latest(IndexMetadata earlier) {
        return catalogs.afterPause(LOOK_INTERVAL, MoveService::unknown)
                .successorOf(earlier)
                .orElseThrow(() -> IndexNames.noSuchIndex(earlier.name()));
    }

    private static TidemarkException unknown(String why) {
        return ErrorType.OUTCOME_UNKNOWN.exception("the move was started, but " + why + "; ask with GET _move");
    }
}
