package tidemark.bench.wide;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tidemark.bench.client.BenchJson;
import tidemark.bench.data.Shape;
import tidemark.bench.workload.IndexClient;

/** The values of the parameters for one run of an operation. Each is drawn when it is first named, and then stays. */
final class TemplateValues {
    private static final Pattern PARAMETER = Pattern.compile("\\$([a-z]+(?:_[a-z]+)*)\\d?");
    /** A job by query covers this many bulk requests' worth of documents. */
    private static final int JOB_BATCHES = 2;

    private final Dataset data;
    private final SplittableRandom random;
    private final String name;
    private final int line;
    private final Map<String, JsonNode> drawn = new HashMap<>();

    TemplateValues(Dataset data, SplittableRandom random) {
        this(data, random, "x" + Long.toUnsignedString(random.nextLong(), 36), 0);
    }

    private TemplateValues(Dataset data, SplittableRandom random, String name, int line) {
        this.data = data;
        this.random = random;
        this.name = name;
        this.line = line;
    }

    /** Returns a step's body: either one JSON value, or lines that repeat with new values each time. */
    String bodyOf(JsonNode step) {
        if (!step.has("lines")) {
            return step.has("body") ? fill(step.get("body")).toString() : "";
        }
        StringBuilder body = new StringBuilder();
        for (int at = 0; at < step.path("times").asInt(data.batch()); at++) {
            TemplateValues values = new TemplateValues(data, random, name, at);
            step.get("lines")
                    .forEach(template -> body.append(values.fill(template)).append('\n'));
        }
        return body.toString();
    }

    String fill(String text) {
        return PARAMETER
                .matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(valueOf(found).asText()));
    }

    /** Fills a tree. A string that is only a parameter takes the parameter's type. */
    private JsonNode fill(JsonNode template) {
        if (template.isObject()) {
            ObjectNode filled = BenchJson.object();
            template.forEachEntry((key, value) -> filled.set(fill(key), fill(value)));
            return filled;
        }
        if (template.isArray()) {
            return BenchJson.treeOf(template.valueStream().map(this::fill).toList());
        }
        if (!template.isTextual()) {
            return template;
        }
        Matcher whole = PARAMETER.matcher(template.asText());
        return whole.matches() ? valueOf(whole) : TextNode.valueOf(fill(template.asText()));
    }

    private JsonNode valueOf(MatchResult parameter) {
        return valueOf(parameter.group(), parameter.group(1));
    }

    private JsonNode valueOf(String key, String parameter) {
        JsonNode value = drawn.get(key);
        if (value == null) {
            value = BenchJson.treeOf(draw(parameter));
            drawn.put(key, value);
        }
        return value;
    }

    private Object draw(String parameter) {
        Shape shape = data.file().shape();
        int count = data.documents();
        int jobSize = Math.min(count, JOB_BATCHES * data.batch());
        return switch (parameter) {
            case "index" -> data.index();
            case "target" -> data.target();
            case "definition" ->
                IndexClient.definition(data.shards(), 0, data.file().mappings());
            case "name" -> name;
            case "line" -> line;
            case "number" -> random.nextInt(1, Integer.MAX_VALUE);
            case "octet" -> random.nextInt(256);
            case "id" -> Integer.toString(random.nextInt(count));
            case "ids" -> random.ints(100, 0, count).mapToObj(Integer::toString).toList();
            case "document" -> shape.document(valueOf("$id", "id").asInt(), count);
            case "new_document" -> shape.document(count + random.nextInt(count), count);
            case "from" -> random.nextInt(count - jobSize + 1);
            case "to" -> valueOf("$from", "from").asInt() + jobSize;
            default ->
                Objects.requireNonNull(shape.parameters().get(parameter), "no parameter is named " + parameter)
                        .apply(random);
        };
    }
}
