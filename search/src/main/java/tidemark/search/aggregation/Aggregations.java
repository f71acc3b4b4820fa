package tidemark.search.aggregation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.Branches;
import tidemark.search.aggregation.tree.Partial;
import tidemark.search.aggregation.tree.Parts;
import tidemark.search.aggregation.tree.Reduction;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.aggregation.tree.TreeCollector;

/**
 * The aggregations of one search. Immutable. Each shard runs a {@link #collector} beside its query and sends back what
 * that finishes with; {@link #reduce} makes the answer out of those.
 */
public final class Aggregations {
    public static final Aggregations NONE = new Aggregations(Branches.NONE);

    private final Branches roots;

    private Aggregations(Branches roots) {
        this.roots = roots;
    }

    /** Reads the object under a request's {@code aggs}. */
    public static Aggregations parse(JsonCursor aggregations) {
        return new Aggregations(AggregationTable.parse(aggregations));
    }

    public boolean isEmpty() {
        return roots.isEmpty();
    }

    /** Must get every document that the query matches, before any {@code post_filter}. */
    public TreeCollector collector(ShardScope shard) throws IOException {
        return new TreeCollector(roots.open(shard), roots.needsScores());
    }

    /**
     * The {@code aggregations} of the reply, once {@link Reduction#fetchHits} has followed.
     *
     * @param shards the results of one or more shards
     */
    public ObjectNode reduce(List<Partial> shards, Reduction reduction) {
        ObjectNode answers = Json.object();
        roots.reduceInto(answers, Parts.root(shards), reduction);
        return answers;
    }
}
