package tidemark.search.aggregation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Random;
import tidemark.core.json.Json;

/** Seeded random trees of aggregations over {@link RandomHomeDocuments}. */
record RandomAggregationRequests(Random random) {
    private record Level(String path, String keyword, String whole, String deeper) {}

    private static final List<Level> LEVELS = List.of(
            new Level("", "tag", "floor", "rooms"),
            new Level("rooms", "rooms.use", "rooms.size", "rooms.lamps"),
            new Level("rooms.lamps", "rooms.lamps.make", "rooms.lamps.watts", ""));

    ObjectNode next() {
        return branches(0, 0);
    }

    /** The field whose average orders terms at a nested path. */
    static String rankedBy(String path) {
        return LEVELS.stream()
                .filter(level -> level.path().equals(path))
                .findAny()
                .orElseThrow()
                .whole();
    }

    private ObjectNode branches(int depth, int level) {
        ObjectNode branches = Json.object();
        for (int i = random.nextInt(2); i >= 0; i--) {
            branches.set("a" + i, random.nextInt(3) >= depth ? bucket(depth, level) : metric(level));
        }
        return branches;
    }

    private ObjectNode metric(int level) {
        String type = pick("stats", "avg", "min", "max", "sum", "value_count", "cardinality", "percentiles");
        boolean counts = type.equals("value_count") || type.equals("cardinality");
        ObjectNode options = Json.object().put("field", counts ? anyField(level) : number(level));
        if (type.equals("percentiles")) {
            options.putArray("percents").add(25).add(50);
        } else if (!counts && random.nextInt(4) == 0) {
            options.put("missing", 7);
        }
        return Json.object().set(type, options);
    }

    private ObjectNode bucket(int depth, int level) {
        Level here = LEVELS.get(level);
        String type = pick(
                "terms",
                "terms",
                "terms",
                "histogram",
                "range",
                "filter",
                "filters",
                "missing",
                here.deeper().isEmpty() ? "reverse_nested" : "nested",
                level > 0 ? "reverse_nested" : "date_histogram",
                depth == 0 ? "global" : "terms");
        int innerLevel = switch (type) {
            case "nested" -> random.nextInt(level + 1, LEVELS.size());
            case "reverse_nested" -> random.nextInt(level);
            default -> level;
        };
        ObjectNode inner = random.nextInt(3) == 0 ? Json.object() : branches(depth + 1, innerLevel);
        ObjectNode options = Json.object();
        switch (type) {
            case "terms" -> terms(options, inner, level);
            case "histogram" ->
                options.put("field", number(level))
                        .put("interval", pick(12.5, 20.0))
                        .put("offset", pick(0, 3))
                        .put("min_doc_count", pick(0, 0, 1, 9));
            case "date_histogram" ->
                options.put("field", "seen")
                        .put("calendar_interval", "month")
                        .put("time_zone", pick("UTC", "America/New_York"))
                        .put("format", "yyyy-MM");
            case "range" -> {
                ArrayNode ranges = options.put("field", number(level)).putArray("ranges");
                ranges.addObject().put("to", random.nextInt(10));
                ranges.addObject().put("from", 2.5).put("to", random.nextInt(10, 30));
                ranges.addObject().put("from", random.nextInt(3, 40));
            }
            case "filter" -> options.setAll(query(level));
            case "filters" ->
                options.put("other_bucket", random.nextBoolean())
                        .putArray("filters")
                        .add(query(level))
                        .add(query(level));
            case "missing" -> options.put("field", anyField(level));
            case "nested", "reverse_nested" ->
                options.put("path", LEVELS.get(innerLevel).path());
            default -> {}
        }
        return Json.object().<ObjectNode>set(type, options).set("aggs", inner);
    }

    private void terms(ObjectNode options, ObjectNode inner, int level) {
        String field = anyField(level);
        options.put("field", field).put("size", pick(1, 3, 5)).put("min_doc_count", pick(0, 1, 1, 1, 4));
        if (field.equals(LEVELS.get(level).keyword()) && random.nextBoolean()) {
            options.put("missing", pick("a", "t3", "t3x", "z"));
        }
        if (random.nextBoolean()) {
            inner.putObject("rank")
                    .putObject("avg")
                    .put("field", rankedBy(LEVELS.get(level).path()));
            options.putObject("order").put(pick("_key", "_count", "rank"), pick("asc", "desc"));
        }
    }

    ObjectNode query(int level) {
        ObjectNode query = Json.object();
        query.putObject("range").putObject(LEVELS.get(level).whole()).put("gte", random.nextInt(20));
        return query;
    }

    private String number(int level) {
        return level == 0 ? pick("floor", "price", "area") : LEVELS.get(level).whole();
    }

    private String anyField(int level) {
        return pick(
                LEVELS.get(level).keyword(),
                level == 0 ? "street" : LEVELS.get(level).keyword(),
                number(level));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
