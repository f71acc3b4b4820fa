package tidemark.search.aggregation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Json;

/** A naive reference implementation that answers {@link RandomAggregationRequests} from lists of documents. */
record ReferenceAggregations(List<Doc> everything, boolean inGap) {
    private static final Comparator<JsonNode> VALUES = Comparator.<JsonNode>comparingDouble(JsonNode::asDouble)
            .thenComparing(JsonNode::textValue, Comparator.nullsFirst(Comparator.naturalOrder()));

    /** A document or a nested object; {@code id} tells apart those with equal contents. */
    record Doc(
            String id, String path, JsonNode json, @Nullable Doc parent) {
        Stream<JsonNode> values(JsonNode options) {
            String field = options.get("field").asText();
            JsonNode values = json.path(field.substring(field.lastIndexOf('.') + 1));
            if (values.isMissingNode()) {
                return Stream.ofNullable(options.get("missing"));
            }
            Stream<JsonNode> all = values.isArray() ? values.valueStream() : Stream.of(values);
            // The index keeps each keyword of a document once, but every number.
            return values.path(0).isTextual() ? all.distinct() : all;
        }

        DoubleStream numbers(JsonNode options) {
            return values(options).mapToDouble(JsonNode::asDouble);
        }

        boolean matches(JsonNode query) {
            Map.Entry<String, JsonNode> range =
                    query.get("range").properties().iterator().next();
            return numbers(Json.object().put("field", range.getKey()))
                    .anyMatch(value -> value >= range.getValue().get("gte").asDouble());
        }

        Stream<Doc> at(String target) {
            if (target.length() <= path.length()) {
                return target.equals(path) ? Stream.of(this) : parent.at(target);
            }
            String name = path.isEmpty() ? "rooms" : "lamps";
            return IntStream.range(0, json.path(name).size())
                    .mapToObj(i -> new Doc(
                            id + "/" + i,
                            path.isEmpty() ? name : target,
                            json.get(name).get(i),
                            this))
                    .flatMap(child -> child.at(target));
        }
    }

    static ReferenceAggregations over(List<JsonNode> documents) {
        return new ReferenceAggregations(
                IntStream.range(0, documents.size())
                        .mapToObj(i -> new Doc(String.valueOf(i), "", documents.get(i), null))
                        .toList(),
                false);
    }

    ObjectNode answer(JsonNode query, JsonNode aggs) {
        return answers(aggs, where(everything, doc -> doc.matches(query)));
    }

    private ObjectNode answers(JsonNode aggs, List<Doc> docs) {
        ObjectNode answers = Json.object();
        aggs.properties().forEach(named -> answers.set(named.getKey(), answer(named.getValue(), docs)));
        return answers;
    }

    private ObjectNode answer(JsonNode aggregation, List<Doc> docs) {
        String type = aggregation.fieldNames().next();
        JsonNode options = aggregation.get(type);
        Function<List<Doc>, ObjectNode> bucket =
                held -> new ReferenceAggregations(everything, inGap || (held.isEmpty() && type.endsWith("histogram")))
                        .answers(aggregation.path("aggs"), held)
                        .put("doc_count", held.size());
        return switch (type) {
            case "terms" -> terms(options, docs, bucket);
            case "histogram" -> histogram(options, docs, bucket);
            case "date_histogram" -> months(options, docs, bucket);
            case "range" ->
                buckets(options.get("ranges").valueStream().map(range -> range(range, options, docs, bucket)));
            case "filter" -> bucket.apply(where(docs, doc -> doc.matches(options)));
            case "filters" -> {
                List<Predicate<Doc>> tests = new ArrayList<>();
                options.get("filters").forEach(query -> tests.add(doc -> doc.matches(query)));
                if (options.get("other_bucket").asBoolean()) {
                    tests.add(tests.stream().reduce(Predicate::or).orElseThrow().negate());
                }
                yield buckets(tests.stream().map(test -> bucket.apply(where(docs, test))));
            }
            case "missing" ->
                bucket.apply(where(docs, doc -> doc.values(options).findAny().isEmpty()));
            case "global" -> bucket.apply(everything);
            case "nested", "reverse_nested" -> {
                Map<String, Doc> reached = new HashMap<>();
                docs.stream()
                        .flatMap(doc -> doc.at(options.get("path").asText()))
                        .forEach(doc -> reached.put(doc.id(), doc));
                yield bucket.apply(List.copyOf(reached.values()));
            }
            default ->
                metric(
                        type,
                        options,
                        docs.stream().flatMap(doc -> doc.values(options)).toList());
        };
    }

    private static ObjectNode metric(String type, JsonNode options, List<JsonNode> values) {
        double[] sorted =
                values.stream().mapToDouble(JsonNode::asDouble).sorted().toArray();
        DoubleSummaryStatistics numbers = Arrays.stream(sorted).summaryStatistics();
        ObjectNode stats = Json.object()
                .put("count", values.size())
                .put("min", values.isEmpty() ? null : (Double) numbers.getMin())
                .put("max", values.isEmpty() ? null : (Double) numbers.getMax())
                .put("avg", values.isEmpty() ? null : (Double) numbers.getAverage())
                .put("sum", numbers.getSum());
        ObjectNode answer = Json.object();
        return switch (type) {
            case "stats" -> stats;
            case "value_count" -> answer.put("value", values.size());
            case "cardinality" -> answer.put("value", Set.copyOf(values).size());
            case "percentiles" -> {
                for (JsonNode percent : options.get("percents")) {
                    double at = percent.asDouble() / 100 * (sorted.length - 1);
                    Double value = values.isEmpty()
                            ? null
                            : (Double) (sorted[(int) at] * (1 - at % 1) + sorted[(int) Math.ceil(at)] * (at % 1));
                    answer.withObjectProperty("values").put(String.valueOf(percent.asDouble()), value);
                }
                yield answer;
            }
            default -> answer.set("value", stats.get(type));
        };
    }

    private ObjectNode terms(JsonNode options, List<Doc> docs, Function<List<Doc>, ObjectNode> bucket) {
        String field = options.get("field").asText();
        String path = field.substring(0, Math.max(0, field.lastIndexOf('.')));
        Map<JsonNode, List<Doc>> groups = new TreeMap<>(VALUES);
        everything.stream()
                .flatMap(doc -> doc.at(path))
                .flatMap(doc -> doc.values(options))
                .forEach(value -> groups.put(value, new ArrayList<>()));
        Stream.ofNullable(options.get("missing")).forEach(value -> groups.put(value, new ArrayList<>()));
        docs.forEach(doc -> doc.values(options)
                .distinct()
                .forEach(value -> groups.get(value).add(doc)));

        String criterion =
                options.has("order") ? options.get("order").fieldNames().next() : "_count";
        boolean ascending = options.path("order").path(criterion).asText().equals("asc");
        Function<JsonNode, Double> rank = key -> (ascending ? 1 : -1)
                * switch (criterion) {
                    case "_count" -> groups.get(key).size();
                    case "_key" -> List.copyOf(groups.keySet()).indexOf(key);
                    default ->
                        groups.get(key).stream()
                                .flatMapToDouble(doc -> doc.numbers(
                                        Json.object().put("field", RandomAggregationRequests.rankedBy(path))))
                                .average()
                                .orElse(Double.NaN);
                };
        List<JsonNode> top = groups.keySet().stream()
                .filter(key -> !inGap
                        && groups.get(key).size()
                                >= options.get("min_doc_count").asInt())
                .sorted(Comparator.comparing(rank))
                .limit(options.get("size").asInt())
                .toList();
        int others = groups.keySet().stream()
                .filter(key -> !top.contains(key))
                .mapToInt(key -> groups.get(key).size())
                .sum();
        return buckets(top.stream().map(key -> bucket.apply(groups.get(key)).set("key", key)))
                .put("doc_count_error_upper_bound", 0)
                .put("sum_other_doc_count", others);
    }

    private static ObjectNode histogram(JsonNode options, List<Doc> docs, Function<List<Doc>, ObjectNode> bucket) {
        double width = options.get("interval").asDouble();
        double offset = options.get("offset").asDouble();
        Function<Doc, LongStream> steps =
                doc -> doc.numbers(options).mapToLong(value -> (long) Math.floor((value - offset) / width));
        return buckets(span(docs, steps)
                .mapToObj(step -> bucket.apply(
                                where(docs, doc -> steps.apply(doc).anyMatch(own -> own == step)))
                        .put("key", step * width + offset))
                .filter(json -> json.get("doc_count").asInt()
                        >= options.get("min_doc_count").asInt()));
    }

    private static ObjectNode months(JsonNode options, List<Doc> docs, Function<List<Doc>, ObjectNode> bucket) {
        ZoneId zone = ZoneId.of(options.get("time_zone").asText());
        Function<Doc, LongStream> months = doc -> doc.values(options)
                .map(millis -> Instant.ofEpochMilli(millis.asLong()).atZone(zone))
                .mapToLong(time -> time.getYear() * 12L + time.getMonthValue() - 1);
        return buckets(span(docs, months).mapToObj(month -> {
            LocalDate first = LocalDate.of(0, 1, 1).plusMonths(month);
            return bucket.apply(where(docs, doc -> months.apply(doc).anyMatch(own -> own == month)))
                    .put("key", first.atStartOfDay(zone).toInstant().toEpochMilli())
                    .put("key_as_string", first.toString().substring(0, 7));
        }));
    }

    private static ObjectNode range(
            JsonNode range, JsonNode options, List<Doc> docs, Function<List<Doc>, ObjectNode> bucket) {
        double from = range.path("from").asDouble(Double.NEGATIVE_INFINITY);
        double to = range.path("to").asDouble(Double.POSITIVE_INFINITY);
        ObjectNode json =
                bucket.apply(where(docs, doc -> doc.numbers(options).anyMatch(value -> value >= from && value < to)));
        range.properties().forEach(end -> json.put(end.getKey(), end.getValue().asDouble()));
        return json.put(
                "key", json.path("from").asText("*") + "-" + json.path("to").asText("*"));
    }

    private static LongStream span(List<Doc> docs, Function<Doc, LongStream> steps) {
        LongSummaryStatistics all = docs.stream().flatMapToLong(steps).summaryStatistics();
        return LongStream.rangeClosed(all.getMin(), all.getMax());
    }

    private static List<Doc> where(List<Doc> docs, Predicate<Doc> test) {
        return docs.stream().filter(test).toList();
    }

    private static ObjectNode buckets(Stream<ObjectNode> buckets) {
        ObjectNode answer = Json.object();
        buckets.forEach(answer.putArray("buckets")::add);
        return answer;
    }
}
