package tidemark.search.aggregation.metric;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.PendingTopHits;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.fetch.HitOptions;
import tidemark.search.fetch.SearchHits;
import tidemark.search.sort.RankedDoc;
import tidemark.search.sort.ShardSort;

/**
 * {@code top_hits}: the best documents of a bucket. Shards only rank them, and they are fetched once the final buckets
 * are known.
 */
public record TopHitsAggregation(String name, JsonNode written, HitOptions options) implements Aggregation {

    /** One shard's top documents in one bucket. {@code maxScore} is NaN unless scores were requested. */
    record Best(long total, float maxScore, List<RankedDoc> docs) {}

    public record Ranking(@Nullable Best[] byParentOrd, String level) implements PartialResult {}

    public static TopHitsAggregation parse(AggregationDefinition definition) {
        definition.refuseInner();
        JsonCursor options = definition.options().allowing(HitOptions.keysAnd());
        return new TopHitsAggregation(
                definition.name(), options.node(), HitOptions.parse(options, HitOptions.INNER_SIZE));
    }

    @Override
    public boolean needsScores() {
        return options.trackScores() || options.order().usesScores();
    }

    @Override
    public Aggregator open(AggregationContext shard) {
        options.checkInnerWindow(shard.schema().metadata().settings(), "top hits aggregator", name);
        ShardSort sort = options.order().bind(shard.queries(), shard.position());
        return new TopHitsAggregator(sort, (int) options.window(), needsScores(), shard);
    }

    @Override
    public Answer reduce(BucketPartials parts, ReduceContext reduceContext) {
        List<Best> found = new ArrayList<>();
        parts.forEach(Ranking.class, (ranking, parentOrd) -> {
            Best best = parentOrd < ranking.byParentOrd().length ? ranking.byParentOrd()[parentOrd] : null;
            if (best != null) {
                found.add(best);
            }
        });
        List<RankedDoc> docs = found.stream()
                .flatMap(best -> best.docs().stream())
                .sorted(options.order())
                .skip(options.from())
                .limit(options.size())
                .toList();
        float maxScore = options.showsMaxScore()
                ? found.stream().map(Best::maxScore).reduce(Float.NaN, SearchHits::maxScore)
                : Float.NaN;

        ObjectNode body = Json.object();
        reduceContext
                .pendingHits()
                .add(
                        written,
                        parts.partials(Ranking.class).getFirst().level(),
                        new PendingTopHits.Page(
                                body, found.stream().mapToLong(Best::total).sum(), maxScore, docs));
        return new Answer("top_hits", body);
    }
}
