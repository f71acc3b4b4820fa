package tidemark.search.aggregation.metric;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.BucketOrderPath;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.aggregation.values.ValueSource;
import tidemark.search.sort.SortValue;

/**
 * {@code stats} and {@code extended_stats}: several statistics of the numbers in a bucket.
 *
 * @param figures the statistics, by their names in the response
 * @param bounds the statistics that go in {@code std_deviation_bounds}
 */
public record StatsAggregation(
        String type,
        ValueSource source,
        ImmutableMap<String, ToDoubleFunction<StatsSummary>> figures,
        ImmutableMap<String, ToDoubleFunction<StatsSummary>> bounds)
        implements Aggregation {

    private static final List<String> ESTIMATES = List.of("", "_population", "_sampling");

    public static StatsAggregation parse(AggregationDefinition definition) {
        definition.refuseInner();
        return new StatsAggregation(
                definition.type(), ValueSource.parse(definition), SingleStatAggregation.FIGURES, ImmutableMap.of());
    }

    public static StatsAggregation parseExtended(AggregationDefinition definition) {
        definition.refuseInner();
        ValueSource source = ValueSource.parse(definition, "sigma");
        double sigma = definition.options().doubleValue("sigma", 2);
        definition.requireAtLeast("sigma", sigma, 0);
        ImmutableMap.Builder<String, ToDoubleFunction<StatsSummary>> figures = ImmutableMap.builder();
        ImmutableMap.Builder<String, ToDoubleFunction<StatsSummary>> bounds = ImmutableMap.builder();
        figures.putAll(SingleStatAggregation.FIGURES).put("sum_of_squares", StatsSummary::sumOfSquares);
        for (String estimate : ESTIMATES) {
            boolean ofSample = estimate.equals("_sampling");
            figures.put("variance" + estimate, moments -> moments.variance(ofSample));
            figures.put("std_deviation" + estimate, moments -> moments.deviation(ofSample));
            bounds.put("upper" + estimate, moments -> moments.average() + moments.deviation(ofSample) * sigma);
            bounds.put("lower" + estimate, moments -> moments.average() - moments.deviation(ofSample) * sigma);
        }
        return new StatsAggregation(definition.type(), source, figures.buildOrThrow(), bounds.buildOrThrow());
    }

    @Override
    public Aggregator open(AggregationContext shard) throws IOException {
        return StatsSummary.aggregator(source.numbers(shard), StatsSummary.Needed.ALL, shard);
    }

    @Override
    public Answer reduce(BucketPartials parts, ReduceContext reduceContext) {
        StatsSummary moments = StatsSummary.merge(parts);
        boolean any = moments.count() > 0;
        ValueFormat format = any ? SingleStatAggregation.formatOf(parts) : ValueFormat.UNMAPPED;
        ObjectNode body = Json.object().put("count", moments.count());
        figures.forEach((name, figure) -> SingleStatAggregation.put(
                body, name, figure.applyAsDouble(moments), any || name.equals("sum"), format));
        bounds.forEach((name, bound) -> {
            double value = bound.applyAsDouble(moments);
            SingleStatAggregation.put(
                    body.withObjectProperty("std_deviation_bounds"), name, value, any, ValueFormat.UNMAPPED);
            if (format.printsNumbers()) {
                body.withObjectProperty("std_deviation_bounds_as_string")
                        .put(name, format.print(new SortValue.Real(value)));
            }
        });
        reduceContext.charge(body);
        return new Answer(type, body);
    }

    @Override
    public ToDoubleFunction<BucketPartials> sortValue(BucketOrderPath path) {
        Map<String, ToDoubleFunction<StatsSummary>> named = new LinkedHashMap<>(figures);
        named.put("count", moments -> (double) moments.count());
        bounds.forEach((name, bound) -> named.put("std_" + name, bound));
        ToDoubleFunction<StatsSummary> figure = named.get(path.finalMetric());
        if (figure == null) {
            throw path.invalid("When ordering on [" + type + "] one of " + named.keySet() + " must be named");
        }
        return parts -> figure.applyAsDouble(StatsSummary.merge(parts));
    }
}
