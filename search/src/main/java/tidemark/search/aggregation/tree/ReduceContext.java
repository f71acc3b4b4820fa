package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import tidemark.core.error.ErrorType;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.context.SearchHeapEstimates;
import tidemark.search.fetch.SearchHit;

/**
 * The state of reducing the shards' results to one response. It enforces the limits on buckets and memory. Not
 * thread-safe.
 */
public final class ReduceContext {
    /** The maximum number of buckets in a response, over all its aggregations. */
    public static final int MAX_BUCKETS = 65_536;

    private static final int BYTES_PER_OBJECT = 256;
    private static final int BYTES_PER_CHARACTER = 6;

    private final boolean typedKeys;
    private final MemoryBudget.Account memory;
    private final PendingTopHits pendingHits = new PendingTopHits();
    private int buckets;

    /** Creates a context. The caller should keep the memory account open for as long as it holds the response. */
    public ReduceContext(boolean typedKeys, MemoryBudget.Account memory) {
        this.typedKeys = typedKeys;
        this.memory = memory;
    }

    public static void requireFewEnough(int buckets) {
        if (buckets > MAX_BUCKETS) {
            throw ErrorType.TOO_MANY_BUCKETS
                    .failure("Trying to create too many buckets. Must be less than or equal to: [" + MAX_BUCKETS
                            + "] but was [" + buckets + "]. Ask for fewer, or page through them with [composite].")
                    .with("max_buckets", MAX_BUCKETS)
                    .exception();
        }
    }

    /** Throws if this many more buckets would exceed the limit. */
    public void expectBuckets(int more) {
        requireFewEnough(buckets + more);
    }

    /** Counts and charges a bucket whose own fields are set, before its sub-aggregations are added. */
    public void countBucket(ObjectNode bucket) {
        requireFewEnough(++buckets);
        charge(bucket);
    }

    public void charge(JsonNode rendered) {
        memory.charge(BYTES_PER_OBJECT + SearchHeapEstimates.of(rendered));
    }

    /** Charges for a name from the request, which the response may repeat in every bucket. */
    public void chargeName(String name) {
        memory.charge(BYTES_PER_OBJECT + (long) BYTES_PER_CHARACTER * name.length());
    }

    public PendingTopHits pendingHits() {
        return pendingHits;
    }

    /**
     * Fetches the hits of {@code top_hits} aggregations. The response is incomplete until this is called.
     *
     * @param shards fetches from the snapshots that were aggregated
     */
    public void fetchHits(Function<TopHitsFetchRequest, List<SearchHit>> shards, boolean totalAsNumber) {
        pendingHits.fetch(shards, totalAsNumber, memory);
    }

    boolean typedKeys() {
        return typedKeys;
    }
}
