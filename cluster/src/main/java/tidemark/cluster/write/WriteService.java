package tidemark.cluster.write;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.ObjIntConsumer;
import tidemark.cluster.catalog.CatalogService;
import tidemark.cluster.catalog.IndexCreation;
import tidemark.core.cluster.Cluster;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.shard.ShardId;
import tidemark.core.shard.ShardIndexers;
import tidemark.core.shard.ShardOwners;
import tidemark.core.write.WriteOutcome;

/**
 * Coordinates document writes for all protocols. It routes each with a {@link WriteRouter}, waits on {@link
 * WriteBackpressure}, and sends it through a {@link PartitionWriteQueue}. Any thread may call; a call blocks until
 * every write has its outcome.
 */
public final class WriteService {
    private static final long MAX_RETURNED_BYTES = 100 << 20;

    private final ShardOwners owners;
    private final CatalogService catalogs;
    private final IndexCreation creation;
    private final WriteBackpressure backpressure;
    private final IndexingWindow window;
    private final IndexMaintenance maintenance;

    public WriteService(Cluster cluster, ShardOwners owners, ShardIndexers indexers, CatalogService catalogs) {
        this.owners = owners;
        this.catalogs = catalogs;
        this.creation = new IndexCreation(owners.partitionCount(), owners.environment());
        this.backpressure = new WriteBackpressure(cluster, owners, indexers);
        this.window = new IndexingWindow(owners, indexers);
        this.maintenance = new IndexMaintenance(owners, indexers);
    }

    /**
     * Returns a result for each request, in order. Each write succeeds or fails alone, and writes to one document apply
     * in order.
     */
    public List<WriteResult> write(List<WriteRequest> requests, WriteOptions options) {
        return write(requests, options, WriteInterceptor.NONE);
    }

    public List<WriteResult> write(List<WriteRequest> requests, WriteOptions options, WriteInterceptor interceptor) {
        WriteResult[] results = new WriteResult[requests.size()];
        LongAdder returnedBytes = new LongAdder();
        ObjIntConsumer<WriteResult> collect = (result, position) -> {
            results[position] = result;
            if (result.outcome() instanceof WriteOutcome.Done done && done.source() != null) {
                returnedBytes.add(done.source().size());
            }
        };
        WriteRouter router = new WriteRouter(catalogs, creation, options.timeout());
        Map<Integer, PartitionWriteQueue> queues = new TreeMap<>();
        Map<ShardId, List<Integer>> positionsByShard = new HashMap<>();
        for (int position = 0; position < results.length; position++) {
            WriteRequest request = requests.get(position);
            RoutedWrite routed = null;
            try {
                routed = router.route(request);
                queues.computeIfAbsent(
                                routed.shard().partition(),
                                partition -> new PartitionWriteQueue(
                                        partition, owners, window, router, options.timeout(), interceptor, collect))
                        .add(position, router.check(routed));
                if (options.refresh() != RefreshPolicy.NONE) {
                    positionsByShard
                            .computeIfAbsent(routed.shard(), shard -> new ArrayList<>())
                            .add(position);
                }
            } catch (TidemarkException e) {
                WriteOutcome refused = new WriteOutcome.Failed(e.failure());
                results[position] = routed == null
                        ? new WriteResult(request.target(), request.id(), refused)
                        : routed.result(refused);
                interceptor.refused(position, results[position]);
            }
        }
        drain(queues.values(), options, returnedBytes);
        refresh(positionsByShard, results);
        return List.of(results);
    }

    /** Sends the queued writes in rounds of one command for each partition, so that the partitions work in parallel. */
    private void drain(Collection<PartitionWriteQueue> queues, WriteOptions options, LongAdder returnedBytes) {
        queues.removeIf(PartitionWriteQueue::isEmpty);
        while (!queues.isEmpty()) {
            List<Runnable> inFlight = new ArrayList<>();
            for (PartitionWriteQueue queue : queues) {
                try {
                    checkRoomFor(returnedBytes.sum());
                    backpressure.await(queue.partition(), options);
                    queue.rejectWritesToFullShards(backpressure.fullShards(queue.partition()));
                    if (!queue.isEmpty()) {
                        inFlight.add(queue.send());
                    }
                } catch (TidemarkException e) {
                    queue.abandon(e.failure());
                }
            }
            inFlight.forEach(Runnable::run);
            queues.removeIf(PartitionWriteQueue::isEmpty);
        }
    }

    /**
     * Limits the sources that updates return. A few bytes of request can ask for a whole document, and all are held in
     * memory until the call ends.
     */
    private static void checkRoomFor(long returnedBytes) {
        if (returnedBytes > MAX_RETURNED_BYTES) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception("the updates of this request have already returned over "
                    + MAX_RETURNED_BYTES + " bytes of [_source]; this write was not applied, so send it again");
        }
    }

    private void refresh(Map<ShardId, List<Integer>> positionsByShard, WriteResult[] results) {
        try {
            maintenance.refreshShards(positionsByShard.keySet());
        } catch (TidemarkException e) {
            // Clients resend after a 503, which would apply these writes twice, so the failure is reported as an
            // unknown outcome.
            Failure failure = ErrorType.OUTCOME_UNKNOWN
                    .failure("the write was applied, but may not be visible to searches yet")
                    .causedBy(e.failure());
            positionsByShard.values().stream().flatMap(List::stream).forEach(position -> {
                WriteResult result = results[position];
                if (result.outcome() instanceof WriteOutcome.Done) {
                    results[position] = new WriteResult(result.index(), result.id(), new WriteOutcome.Failed(failure));
                }
            });
        }
    }
}
