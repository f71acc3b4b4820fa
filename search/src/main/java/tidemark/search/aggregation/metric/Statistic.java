package tidemark.search.aggregation.metric;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import tidemark.core.json.Json;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.Declaration;
import tidemark.search.aggregation.tree.OrderPath;
import tidemark.search.aggregation.tree.Parts;
import tidemark.search.aggregation.tree.Reduction;
import tidemark.search.aggregation.tree.ShardScope;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.aggregation.values.ValueSource;
import tidemark.search.sort.SortValue;

/** {@code avg}, {@code min}, {@code max} and {@code sum}: one figure about the numbers in a bucket. */
public record Statistic(String type, ValueSource source) implements Aggregation {
    /** In the order that {@code stats} shows them. */
    static final ImmutableMap<String, ToDoubleFunction<Moments>> FIGURES =
            ImmutableMap.of("min", Moments::min, "max", Moments::max, "avg", Moments::average, "sum", Moments::sum);

    public static Statistic parse(Declaration declaration) {
        declaration.refuseInner();
        return new Statistic(declaration.type(), ValueSource.parse(declaration));
    }

    @Override
    public Aggregator open(ShardScope shard) throws IOException {
        return Moments.aggregator(source.numbers(shard), shard.memory());
    }

    @Override
    public Answer reduce(Parts parts, Reduction reduction) {
        Moments moments = Moments.merge(parts);
        ObjectNode body = Json.object();
        put(body, "value", figure(moments), moments.count() > 0 || type.equals("sum"), formatOf(parts));
        reduction.charge(body);
        return new Answer(type, body);
    }

    @Override
    public ToDoubleFunction<Parts> sortValue(OrderPath path) {
        path.requireSingleValue();
        return parts -> figure(Moments.merge(parts));
    }

    static ValueFormat formatOf(Parts parts) {
        return ValueFormat.among(parts.partials(Moments.Table.class), Moments.Table::format);
    }

    static void put(ObjectNode json, String name, double figure, boolean exists, ValueFormat format) {
        if (exists) {
            format.put(json, name, new SortValue.Real(figure));
        } else {
            json.putNull(name);
        }
    }

    private double figure(Moments moments) {
        return Objects.requireNonNull(FIGURES.get(type)).applyAsDouble(moments);
    }
}
