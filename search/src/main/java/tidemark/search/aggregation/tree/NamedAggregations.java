package tidemark.search.aggregation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.IOFunction;
import org.jspecify.annotations.Nullable;

/** The sibling aggregations at the top level of a request, or inside one bucket aggregation. */
public record NamedAggregations(List<NamedAggregation> all) {
    public static final NamedAggregations NONE = new NamedAggregations(List.of());

    /** One named aggregation. It needs scores if any of its sub-aggregations does. */
    public record NamedAggregation(
            String name, Aggregation aggregation, @Nullable JsonNode meta, boolean needsScores) {}

    /** One shard's results for the sibling aggregations, in the same order. */
    public record Partials(List<PartialResult> all) implements PartialResult {}

    public boolean isEmpty() {
        return all.isEmpty();
    }

    public boolean needsScores() {
        return all.stream().anyMatch(NamedAggregation::needsScores);
    }

    public Aggregator open(AggregationContext shard) throws IOException {
        List<Aggregator> aggregators = new ArrayList<>();
        for (NamedAggregation branch : all) {
            aggregators.add(branch.aggregation().open(shard));
        }
        return new MultiAggregator(aggregators);
    }

    /** Adds the result of each aggregation to the JSON of the parent bucket. */
    public void reduceInto(ObjectNode bucket, BucketPartials parts, ReduceContext reduceContext) {
        for (int i = 0; i < all.size(); i++) {
            NamedAggregation branch = all.get(i);
            Aggregation.Answer answer = branch.aggregation().reduce(partsOf(i, parts), reduceContext);
            if (branch.meta() != null) {
                reduceContext.charge(branch.meta());
                answer.body().set("meta", branch.meta());
            }
            reduceContext.chargeName(branch.name());
            bucket.set(reduceContext.typedKeys() ? answer.type() + "#" + branch.name() : branch.name(), answer.body());
        }
    }

    /**
     * Returns a function that computes the value to order buckets by, for a path that starts at one of these
     * aggregations.
     */
    public ToDoubleFunction<BucketPartials> sortValue(BucketOrderPath path) {
        List<String> names = all.stream().map(NamedAggregation::name).toList();
        BucketOrderPath.Step step = path.step(names);
        int position = names.indexOf(step.name());
        ToDoubleFunction<BucketPartials> value = all.get(position).aggregation().sortValue(step.rest());
        return parts -> value.applyAsDouble(partsOf(position, parts));
    }

    private static BucketPartials partsOf(int position, BucketPartials parts) {
        return parts.within(Partials.class, partials -> partials.all().get(position));
    }

    private record MultiAggregator(List<Aggregator> aggregators) implements Aggregator {
        @Override
        public LeafAggregator leaf(LeafReaderContext leaf) throws IOException {
            return start(aggregator -> aggregator.leaf(leaf));
        }

        @Override
        public LeafAggregator wholeLeaf(LeafReaderContext leaf) throws IOException {
            return start(aggregator -> aggregator.wholeLeaf(leaf));
        }

        private LeafAggregator start(IOFunction<Aggregator, LeafAggregator> starter) throws IOException {
            LeafAggregator[] leaves = new LeafAggregator[aggregators.size()];
            int busy = 0;
            for (Aggregator aggregator : aggregators) {
                leaves[busy] = starter.apply(aggregator);
                busy += leaves[busy].equals(LeafAggregator.IDLE) ? 0 : 1;
            }
            return switch (busy) {
                case 0 -> LeafAggregator.IDLE;
                case 1 -> leaves[0];
                default -> new MultiLeafAggregator(Arrays.copyOf(leaves, busy));
            };
        }

        @Override
        public PartialResult finish(IntPredicate wanted) throws IOException {
            List<PartialResult> partials = new ArrayList<>();
            for (Aggregator aggregator : aggregators) {
                partials.add(aggregator.finish(wanted));
            }
            return new Partials(partials);
        }
    }

    private record MultiLeafAggregator(LeafAggregator[] leaves) implements LeafAggregator {
        @Override
        public void collect(int doc, int parentOrd, float score) throws IOException {
            for (LeafAggregator leaf : leaves) {
                leaf.collect(doc, parentOrd, score);
            }
        }

        @Override
        public void collectAll(DocBatch batch) throws IOException {
            for (LeafAggregator leaf : leaves) {
                leaf.collectAll(batch);
            }
        }

        @Override
        public void finish() throws IOException {
            for (LeafAggregator leaf : leaves) {
                leaf.finish();
            }
        }
    }
}
