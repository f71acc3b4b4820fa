package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.function.Function;
import tidemark.core.error.ErrorType;
import tidemark.core.memory.MemoryBudget;
import tidemark.search.context.SearchHeapEstimates;
import tidemark.search.fetch.SearchHit;

/** The making of one answer out of the shards' results, which keeps it within its limits. For one thread. */
public final class ReduceContext {
    /** The most buckets in an answer, over all its aggregations. */
    public static final int MAX_BUCKETS = 65_536;

    private static final int BYTES_PER_OBJECT = 256;
    private static final int BYTES_PER_CHARACTER = 6;

    private final boolean typedKeys;
    private final MemoryBudget.Account memory;
    private final PendingTopHits pendingHits = new PendingTopHits();
    private int buckets;

    /** The account should stay open for as long as the answer is held. */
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

    /** Refuses at once if so many more buckets would be too many. */
    public void expectBuckets(int more) {
        requireFewEnough(buckets + more);
    }

    /** Counts a bucket that has its own fields, but not yet the answers of its inner aggregations. */
    public void countBucket(ObjectNode bucket) {
        requireFewEnough(++buckets);
        charge(bucket);
    }

    public void charge(JsonNode rendered) {
        memory.charge(BYTES_PER_OBJECT + SearchHeapEstimates.of(rendered));
    }

    /** Charges for a name out of the request, which the reply may repeat in every bucket. */
    public void chargeName(String name) {
        memory.charge(BYTES_PER_OBJECT + (long) BYTES_PER_CHARACTER * name.length());
    }

    public PendingTopHits pendingHits() {
        return pendingHits;
    }

    /**
     * Fills in the hits of {@code top_hits} aggregations, without which the answer is not complete.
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
