package tidemark.bench.wide;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import tidemark.bench.client.BenchJson;

/**
 * One operation of the wide benchmark: requests in which parameters are still to be filled. The top of
 * {@code common.yaml} explains how it is written.
 *
 * @param isExtension whether only Tidemark has the API
 */
public record RequestTemplate(String name, Kind kind, List<Step> steps, AnswerDiff diff, boolean isExtension) {
    enum Kind {
        QUERY,
        SEARCH,
        AGG,
        REPEAT,
        READ,
        WRITE,
        JOB;

        boolean writes() {
            return this == WRITE || this == JOB;
        }

        @Override
        public String toString() {
            return Ascii.toLowerCase(name());
        }
    }

    record Step(JsonNode template, boolean isTimed) {}

    static RequestTemplate parse(String name, Kind kind, JsonNode written) {
        ObjectNode entry = written.deepCopy();
        AnswerDiff diff = new AnswerDiff(
                entry.path("tolerance").asDouble(AnswerDiff.ROUNDING),
                entry.path("ignore").valueStream().map(JsonNode::asText).collect(Collectors.toUnmodifiableSet()));
        boolean isExtension = entry.path("extension").asBoolean();
        entry.remove(List.of("tolerance", "ignore", "extension"));
        List<Step> steps = switch (kind) {
            case QUERY -> search(BenchJson.object().set("query", entry));
            case SEARCH, REPEAT -> search(entry);
            case AGG -> search(aggregation(entry));
            case READ, WRITE, JOB -> steps(entry);
        };
        return new RequestTemplate(name, kind, steps, diff, isExtension);
    }

    /** Gives the aggregation a new name in each request, which keeps even one without parameters out of a cache. */
    private static JsonNode aggregation(ObjectNode entry) {
        ObjectNode body = BenchJson.object().put("size", 0);
        if (entry.has("query")) {
            body.set("query", entry.remove("query"));
        }
        body.putObject("aggs").set("$name", entry);
        return body;
    }

    private static List<Step> search(JsonNode body) {
        return List.of(new Step(
                BenchJson.object().put("request", "POST /$index/_search").set("body", body), true));
    }

    private static List<Step> steps(JsonNode entry) {
        List<Step> steps = new ArrayList<>();
        entry.path("before").forEach(step -> steps.add(new Step(step, false)));
        (entry.has("steps") ? entry.path("steps") : List.of(entry)).forEach(step -> steps.add(new Step(step, true)));
        entry.path("after").forEach(step -> steps.add(new Step(step, false)));
        return steps;
    }
}
