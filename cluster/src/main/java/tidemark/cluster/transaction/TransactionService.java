package tidemark.cluster.transaction;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.catalog.IndexCreation;
import tidemark.cluster.write.DocumentIds;
import tidemark.cluster.write.IndexMaintenance;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.WriteBackpressure;
import tidemark.cluster.write.WriteOptions;
import tidemark.cluster.write.WritePipelines;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteRouter;
import tidemark.core.access.IndexPrivilege;
import tidemark.core.catalog.DocumentTarget;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.log.JournalRecording;
import tidemark.core.log.KeyCommit;
import tidemark.core.log.TransactionStep;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;
import tidemark.core.transaction.TransactionOutcome;
import tidemark.core.transaction.TransactionPlan;
import tidemark.core.write.WriteOutcome;

/**
 * Validates and routes transactions, and runs them on their shards. Any thread may call; a call blocks until the
 * outcome is known.
 */
public final class TransactionService {
    public static final int MAX_OPERATIONS = 1_000;

    /** The most bytes that the operations of one transaction may carry together. */
    public static final int MAX_BYTES = 16 << 20;

    private final ShardOwners owners;
    private final CatalogService catalogs;
    private final IndexCreation creation;
    private final WriteBackpressure backpressure;
    private final IndexMaintenance maintenance;

    public TransactionService(Cluster cluster, ShardOwners owners, ShardIndexers indexers, CatalogService catalogs) {
        this.owners = owners;
        this.catalogs = catalogs;
        this.creation = new IndexCreation(owners.partitionCount(), owners.environment());
        this.backpressure = new WriteBackpressure(cluster, owners, indexers);
        this.maintenance = new IndexMaintenance(owners, indexers);
    }

    /**
     * Applies all the operations, in order, or none. There must be at least one, and no more than the limits allow.
     *
     * @throws TidemarkException if no one operation is at fault; nothing was applied, unless it says the outcome is unknown
     */
    public TransactionResult run(List<TransactionOperation> operations, WriteOptions options) {
        return run(operations, options, steps -> null);
    }

    /** Runs a transaction whose result may be journaled. The function returns what to record for the steps, or null. */
    public TransactionResult run(
            List<TransactionOperation> operations,
            WriteOptions options,
            Function<List<RoutedStep>, @Nullable JournalRecording> journal) {
        TransactionResult result = null;
        while (result == null) {
            result = routeAndRun(operations, options, journal);
        }
        return result;
    }

    /** Returns null if nothing was applied because an index was moving. That move is then over. */
    private @Nullable TransactionResult routeAndRun(
            List<TransactionOperation> operations,
            WriteOptions options,
            Function<List<RoutedStep>, @Nullable JournalRecording> journal) {
        WriteRouter router = router(options);
        WritePipelines pipelines = new WritePipelines(router.catalog(), owners.environment());
        // Routing may create an index or add a field, which a transaction that is refused must not do.
        for (int position = 0; position < operations.size(); position++) {
            try {
                authorize(operations.get(position), router);
            } catch (TidemarkException e) {
                return new TransactionResult.RolledBack(position, e.failure());
            }
        }
        SortedMap<Integer, RoutedStep> routed = new TreeMap<>();
        for (int position : writesFirst(operations)) {
            try {
                routed.put(position, route(operations.get(position), router, pipelines));
            } catch (TidemarkException e) {
                return new TransactionResult.RolledBack(position, notApplied(e.failure()));
            }
        }
        List<RoutedStep> steps = new ArrayList<>(routed.values());
        JournalRecording recording = journal.apply(steps);
        TransactionOutcome outcome =
                attempt(router, steps, placed -> new TransactionPlan(placed, null, recording), options);
        if (outcome instanceof TransactionOutcome.Stale) {
            return null;
        }
        if (outcome instanceof TransactionOutcome.Halted(int position, WriteOutcome.Failed(Failure failure))) {
            return new TransactionResult.RolledBack(position, failure);
        }
        if (options.refresh() != RefreshPolicy.NONE) {
            refresh(steps);
        }
        return new TransactionResult.Committed(Streams.zip(
                        steps.stream(),
                        ((TransactionOutcome.Committed) outcome).results().stream(),
                        (step, result) -> new TransactionResult.Item(
                                step.index(), step.step().key().id(), result))
                .toList());
    }

    public WriteRouter router(WriteOptions options) {
        return new WriteRouter(catalogs, creation, options.timeout(), options.principal());
    }

    /**
     * Runs steps that are already routed, and returns an outcome that no retry would change. A {@code Halted} outcome
     * always holds a failure.
     */
    public TransactionOutcome attempt(
            WriteRouter router, List<RoutedStep> steps, @Nullable KeyCommit keyCommit, WriteOptions options) {
        return attempt(router, steps, placed -> new TransactionPlan(placed, keyCommit), options);
    }

    private TransactionOutcome attempt(
            WriteRouter router,
            List<RoutedStep> steps,
            Function<List<TransactionPlan.PartitionStep>, TransactionPlan> plans,
            WriteOptions options) {
        admit(steps, options);
        return new TransactionRetryLoop(owners, router, steps, plans, options.timeout()).run();
    }

    /**
     * Returns the order in which to route the operations. Writes come first, since one may create the index that an
     * earlier read names.
     */
    private static List<Integer> writesFirst(List<TransactionOperation> operations) {
        return IntStream.range(0, operations.size())
                .boxed()
                .sorted(Comparator.comparing(position -> operations.get(position) instanceof TransactionOperation.Read))
                .toList();
    }

    private static void authorize(TransactionOperation operation, WriteRouter router) {
        switch (operation) {
            case TransactionOperation.Write(WriteRequest request) -> router.authorize(request);
            case TransactionOperation.Read read -> router.caller().require(IndexPrivilege.READ, read.target());
        }
    }

    private static RoutedStep route(TransactionOperation operation, WriteRouter router, WritePipelines pipelines) {
        return switch (operation) {
            case TransactionOperation.Write(WriteRequest request) -> {
                WriteRequest ingested = pipelines
                        .apply(request)
                        .orElseThrow(
                                () -> ErrorType.ILLEGAL_ARGUMENT.exception(
                                        "an ingest pipeline dropped the document, but a transaction applies all its operations or none"));
                yield RoutedStep.of(router.check(router.route(ingested)));
            }
            case TransactionOperation.Read read -> {
                DocumentIds.check(read.id(), read.routing());
                DocumentTarget target = router.catalog().readTarget(read.target(), read.routing());
                yield RoutedStep.on(
                        target,
                        read.id(),
                        key -> new TransactionStep.Read(key, read.condition(), read.mustExist(), read.returnSource()));
            }
        };
    }

    /**
     * Turns an unknown outcome into a definite failure: a catalog change may be in doubt, but the transaction that
     * needed it was certainly not applied.
     */
    public static Failure notApplied(Failure failure) {
        return failure.notApplied("the transaction");
    }

    /**
     * Applies backpressure for every step before the first lock is taken, so that no lock is held during these waits.
     */
    private void admit(List<RoutedStep> steps, WriteOptions options) {
        for (RoutedStep step : steps) {
            if (!step.step().mayWrite()) {
                backpressure.awaitOwner(step.shard().partition(), options.timeout());
            } else {
                backpressure.await(step.shard().partition(), options);
                if (!step.onlyDeletes()
                        && backpressure.fullShards(step.shard().partition()).contains(step.shard())) {
                    throw WriteBackpressure.shardFullFailure(step.index(), step.shard())
                            .exception();
                }
            }
        }
    }

    private void refresh(List<RoutedStep> steps) {
        try {
            maintenance.refreshShards(steps.stream()
                    .filter(step -> step.step().mayWrite())
                    .map(RoutedStep::shard)
                    .collect(Collectors.toSet()));
        } catch (TidemarkException e) {
            // Clients resend after a 503, which would apply the transaction twice, so the failure is reported as an
            // unknown outcome.
            throw ErrorType.OUTCOME_UNKNOWN
                    .failure("the transaction was committed, but may not be visible to searches yet")
                    .causedBy(e.failure())
                    .exception();
        }
    }
}
