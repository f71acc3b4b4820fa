package tidemark.search.aggregation.metric;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.apache.lucene.index.LeafReaderContext;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.script.ValueScript;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.LeafAggregator;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.script.ScriptResults;
import tidemark.search.script.ScriptUse;
import tidemark.search.script.SearchScript;
import tidemark.search.script.SegmentScript;
import tidemark.search.script.ShardScript;

/** {@code scripted_metric}: scripts fill a {@code state} for each bucket on each shard, and reduce those to one value. */
public record ScriptedMetricAggregation(
        Optional<ValueScript> init, SearchScript map, ValueScript combine, ValueScript reducer, Source params)
        implements Aggregation {
    private static final long FIRST_MEASUREMENT_BYTES = 1 << 20;

    /** The results of {@code combine_script} as JSON, by parent bucket. The last is that of a bucket without documents. */
    public record Combined(List<Source> states) implements PartialResult {}

    public static ScriptedMetricAggregation parse(AggregationDefinition definition) {
        definition.refuseInner();
        JsonCursor options =
                definition.options().allowing("init_script", "map_script", "combine_script", "reduce_script", "params");
        options.optional("params").ifPresent(JsonCursor::fields);
        return new ScriptedMetricAggregation(
                options.optional("init_script").map(script -> ValueScript.parse(script, "state")),
                SearchScript.parse(options.required("map_script"), ScriptUse.METRIC),
                ValueScript.parse(options.required("combine_script"), "state"),
                ValueScript.parse(options.required("reduce_script"), "states"),
                new Source(Json.bytes(
                        options.optional("params").map(JsonCursor::node).orElseGet(Json::object))));
    }

    @Override
    public boolean needsScores() {
        return map.compile().reads("_score");
    }

    @Override
    public Aggregator open(AggregationContext shard) {
        return new States(shard.queries().bind(map, params.toMap()), shard.memory());
    }

    @Override
    public Answer reduce(BucketPartials parts, ReduceContext reduceContext) {
        List<@Nullable Object> states = new ArrayList<>();
        parts.forEach(
                Combined.class,
                (shard, ord) -> states.add(Source.valueOf(shard.states()
                        .get(Math.min(ord, shard.states().size() - 1))
                        .bytes())));
        reduceContext.checkDeadline();
        JsonNode value = ScriptResults.measuredJson(reducer.run(params.toMap(), states), bytes -> {});
        reduceContext.charge(value);
        return new Answer("scripted_metric", Json.object().set("value", value));
    }

    private final class States implements Aggregator {
        private final ShardScript script;
        private final ArrayAllocator memory;
        private final List<Object> states = new ArrayList<>();
        private long chargedBytes;
        private long unmeasuredBytes;

        States(ShardScript script, ArrayAllocator memory) {
            this.script = script;
            this.memory = memory;
        }

        @Override
        public LeafAggregator leaf(LeafReaderContext leaf) {
            SegmentScript running = script.in(leaf);
            return (doc, parentOrd, score) -> {
                while (states.size() <= parentOrd) {
                    addState();
                }
                running.set(states.get(parentOrd));
                running.value(doc, score, (result, budget) -> doc);
                unmeasuredBytes += running.allocatedBytes();
                if (unmeasuredBytes > Math.max(chargedBytes, FIRST_MEASUREMENT_BYTES)) {
                    measure();
                }
            };
        }

        @Override
        public PartialResult finish(IntPredicate wanted) {
            addState();
            return new Combined(states.stream().map(this::combined).toList());
        }

        private Source combined(Object state) {
            memory.checkDeadline();
            return new Source(
                    Json.bytes(ScriptResults.measuredJson(combine.run(params.toMap(), state), memory::charge)));
        }

        private void addState() {
            memory.checkDeadline();
            Map<String, Object> state = new LinkedHashMap<>();
            init.ifPresent(first -> first.run(params.toMap(), state));
            ScriptResults.measuredJson(state, memory::charge);
            states.add(state);
        }

        /** Most of what a script allocates is garbage, so the states are measured whenever they may have doubled. */
        private void measure() {
            memory.checkDeadline();
            long[] held = {0};
            states.forEach(state -> ScriptResults.measuredJson(state, bytes -> held[0] += bytes));
            memory.charge(Math.max(0, held[0] - chargedBytes));
            chargedBytes = Math.max(chargedBytes, held[0]);
            unmeasuredBytes = 0;
        }
    }
}
