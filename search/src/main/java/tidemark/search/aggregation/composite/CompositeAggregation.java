package tidemark.search.aggregation.composite;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.aggregation.tree.Aggregation;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.aggregation.tree.Aggregator;
import tidemark.search.aggregation.tree.BucketPartials;
import tidemark.search.aggregation.tree.NamedAggregations;
import tidemark.search.aggregation.tree.PartialResult;
import tidemark.search.aggregation.tree.ReduceContext;
import tidemark.search.aggregation.values.ValueFormat;
import tidemark.search.sort.SortValue;

/**
 * {@code composite}: one page of the combinations of values from several sources, in key order.
 *
 * @param after the last key of the previous page, with one value for each source; empty on the first page
 */
public record CompositeAggregation(
        List<CompositeKeySource> sources, int size, List<JsonCursor> after, NamedAggregations inner)
        implements Aggregation {

    private static final int MAX_SOURCES = 100;
    private static final List<String> PARENTS = List.of("filter", "nested", "reverse_nested");

    /**
     * One shard's lowest keys. Only single-bucket aggregations may enclose a composite, so there is just one parent
     * bucket.
     */
    public record Page(List<Entry> entries, List<ValueFormat> formats, PartialResult inner) implements PartialResult {}

    /** A bucket. Its index in the page is its ordinal in the sub-aggregations. */
    record Entry(List<SortValue> key, long count) {}

    public static CompositeAggregation parse(AggregationDefinition definition) {
        for (String parent : definition.ancestors()) {
            if (!PARENTS.contains(parent)) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "[composite] aggregation cannot be used with a parent aggregation of type: [" + parent + "]");
            }
        }
        JsonCursor options = definition.options().allowing("sources", "size", "after");
        List<CompositeKeySource> sources = sources(options);
        int size = options.integer("size", 10);
        definition.requireAtLeast("size", size, 1);
        ReduceContext.requireFewEnough(size);
        List<JsonCursor> after =
                options.optional("after").map(key -> after(key, sources)).orElse(List.of());
        return new CompositeAggregation(sources, size, after, definition.inner());
    }

    private static List<CompositeKeySource> sources(JsonCursor options) {
        List<JsonCursor> written = options.optional("sources")
                .orElseThrow(() -> ErrorType.ILLEGAL_ARGUMENT.exception("Required [sources]"))
                .oneOrMany();
        if (written.isEmpty() || written.size() > MAX_SOURCES) {
            throw options.error("Composite [sources] cannot be null or empty, nor more than " + MAX_SOURCES);
        }
        List<CompositeKeySource> sources =
                written.stream().map(CompositeKeySource::parse).toList();
        List<String> names = sources.stream().map(CompositeKeySource::name).toList();
        if (Set.copyOf(names).size() < names.size()) {
            throw options.error("Composite source names must be unique, found " + names);
        }
        return sources;
    }

    private static List<JsonCursor> after(JsonCursor key, List<CompositeKeySource> sources) {
        Map<String, JsonCursor> values = key.fields();
        if (values.size() != sources.size()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[after] has " + values.size() + " value(s) but [sources] has " + sources.size());
        }
        List<JsonCursor> ordered = new ArrayList<>();
        for (CompositeKeySource source : sources) {
            JsonCursor value = values.get(source.name());
            if (value == null || (value.node().isNull() && !source.missingBucket())) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception("Missing value for [after." + source.name() + "]");
            }
            ordered.add(value);
        }
        return ordered;
    }

    @Override
    public Aggregator open(AggregationContext shard) throws IOException {
        return new CompositeAggregator(new CompositeKeys(sources, after, shard), size, inner, shard);
    }

    @Override
    public Answer reduce(BucketPartials parts, ReduceContext reduceContext) {
        List<Page> pages = parts.partials(Page.class);
        NavigableMap<List<SortValue>, int[]> merged = new TreeMap<>(this::compare);
        List<ValueFormat> formats = IntStream.range(0, sources.size())
                .mapToObj(
                        part -> ValueFormat.among(pages, page -> page.formats().get(part)))
                .toList();
        for (int shard = 0; shard < pages.size(); shard++) {
            List<Entry> entries = pages.get(shard).entries();
            for (int number = 0; number < entries.size(); number++) {
                merged.computeIfAbsent(entries.get(number).key(), key -> parts.absentOrds())[shard] = number;
                if (merged.size() > size) {
                    merged.pollLastEntry();
                }
            }
        }
        ObjectNode body = Json.object();
        if (!merged.isEmpty()) {
            body.set("after_key", render(merged.lastKey(), formats));
        }
        ArrayNode buckets = body.putArray("buckets");
        merged.forEach((key, numbers) -> {
            long count = IntStream.range(0, numbers.length)
                    .filter(shard -> numbers[shard] != BucketPartials.ABSENT)
                    .mapToLong(shard ->
                            pages.get(shard).entries().get(numbers[shard]).count())
                    .sum();
            ObjectNode bucket = buckets.addObject();
            bucket.set("key", render(key, formats));
            reduceContext.countBucket(bucket.put("doc_count", count));
            sources.forEach(source -> reduceContext.chargeName(source.name()));
            inner.reduceInto(bucket, parts.within(Page.class, Page::inner, numbers), reduceContext);
        });
        return new Answer("composite", body);
    }

    private int compare(List<SortValue> one, List<SortValue> other) {
        int order = 0;
        for (int part = 0; part < sources.size() && order == 0; part++) {
            order = sources.get(part).compare(one.get(part), other.get(part));
        }
        return order;
    }

    private ObjectNode render(List<SortValue> key, List<ValueFormat> formats) {
        ObjectNode json = Json.object();
        for (int part = 0; part < sources.size(); part++) {
            sources.get(part).render(json, key.get(part), formats.get(part));
        }
        return json;
    }
}
