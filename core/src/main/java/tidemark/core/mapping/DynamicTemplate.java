package tidemark.core.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.ImmutableList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.PatternSyntaxException;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Wildcards;
import tidemark.core.regex.BoundedPattern;

/** A rule that defines the new fields whose name, path and kind of JSON value it matches. */
record DynamicTemplate(Predicate<String> kinds, Predicate<String> names, Predicate<String> paths, ObjectNode mapping) {
    private static final int MAX_REGEX_INPUT_LENGTH = 500;

    private static final ImmutableList<String> KINDS =
            ImmutableList.of("*", "object", "string", "long", "double", "boolean", "date", "binary");
    private static final ImmutableList<String> CONDITIONS = ImmutableList.of(
            "match_mapping_type", "unmatch_mapping_type", "match", "unmatch", "path_match", "path_unmatch");
    private static final String NAME = "{name}";
    private static final String DYNAMIC_TYPE = "{dynamic_type}";

    private enum Syntax {
        SIMPLE,
        REGEX
    }

    static DynamicTemplate parse(JsonCursor template) {
        template.allowing(ImmutableList.<String>builder()
                .addAll(CONDITIONS)
                .add("match_pattern", "mapping")
                .build());
        for (String key : List.of("match_mapping_type", "unmatch_mapping_type")) {
            for (String kind : strings(template, key)) {
                if (!KINDS.contains(kind)) {
                    throw template.error("No field type matched on [" + kind + "], possible values are " + KINDS);
                }
            }
        }
        if (!(template.required("mapping").node() instanceof ObjectNode mapping)) {
            throw template.error("[mapping] of dynamic template [" + template.name() + "] must be an object");
        }
        Syntax syntax = template.optional("match_pattern")
                .map(value -> value.oneOf(Syntax.class))
                .orElse(Syntax.SIMPLE);
        // A template without conditions matches nothing. In Elasticsearch it applies only when a request names it.
        boolean conditional = CONDITIONS.stream().anyMatch(template::has);
        DynamicTemplate parsed = new DynamicTemplate(
                condition(template, "match_mapping_type", "unmatch_mapping_type", Syntax.SIMPLE)
                        .and(kind -> conditional),
                condition(template, "match", "unmatch", syntax),
                condition(template, "path_match", "path_unmatch", syntax),
                mapping.deepCopy());
        parsed.checkUsable(template.name());
        return parsed;
    }

    boolean matches(String fullName, String kind) {
        return kinds.test(kind) && paths.test(fullName) && names.test(FieldNames.last(fullName));
    }

    /** Returns whether the template leaves a field's type to be detected from its first value. */
    boolean leavesTypeOpen() {
        return mapping.path("type").asText(DYNAMIC_TYPE).equals(DYNAMIC_TYPE);
    }

    ObjectNode definitionFor(String fullName, String dynamicType) {
        String name = FieldNames.last(fullName);
        ObjectNode definition = Json.object().put("type", dynamicType);
        return definition.setAll((ObjectNode) filledIn(
                mapping, text -> text.replace(DYNAMIC_TYPE, dynamicType).replace(NAME, name)));
    }

    /** Rejects an invalid template when it is defined, because it would otherwise reject documents later. */
    private void checkUsable(String templateName) {
        if (mapping.toString().contains(NAME)) {
            return;
        }
        String reason = "";
        for (String type : List.of("object", "long", "float", "boolean", "date", "keyword", "text")) {
            try {
                JsonNode definition = definitionFor("field", type);
                PropertyParser.REQUEST.property(
                        "field", JsonCursor.of(definition, "mapping", ErrorType.MAPPER_PARSING));
                return;
            } catch (TidemarkException e) {
                reason = e.failure().reason();
            }
        }
        throw ErrorType.MAPPER_PARSING.exception(
                "dynamic template [" + templateName + "] has invalid content: " + reason);
    }

    private static JsonNode filledIn(JsonNode node, UnaryOperator<String> fill) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.properties().forEach(entry -> copy.set(fill.apply(entry.getKey()), filledIn(entry.getValue(), fill)));
            return copy;
        }
        if (node.isArray()) {
            return Json.array()
                    .addAll(node.valueStream()
                            .map(element -> filledIn(element, fill))
                            .toList());
        }
        return node.isTextual() ? TextNode.valueOf(fill.apply(node.textValue())) : node;
    }

    private static Predicate<String> condition(JsonCursor template, String match, String unmatch, Syntax syntax) {
        Predicate<String> excluded = anyOf(strings(template, unmatch), syntax);
        return template.has(match) ? anyOf(strings(template, match), syntax).and(excluded.negate()) : excluded.negate();
    }

    private static Predicate<String> anyOf(List<String> patterns, Syntax syntax) {
        List<Predicate<String>> tests = patterns.stream()
                .<Predicate<String>>map(
                        pattern -> syntax == Syntax.REGEX ? regex(pattern) : text -> Wildcards.matches(pattern, text))
                .toList();
        return text -> tests.stream().anyMatch(test -> test.test(text));
    }

    private static Predicate<String> regex(String expression) {
        try {
            BoundedPattern pattern = BoundedPattern.compile(shortEnough(expression), 0);
            return name -> pattern.matchesWhole(shortEnough(name));
        } catch (IllegalArgumentException e) {
            String fault = e instanceof PatternSyntaxException syntax ? syntax.getDescription() : e.getMessage();
            throw ErrorType.MAPPER_PARSING.exception(
                    "Pattern [" + expression + "] of type [regex] is invalid: " + fault);
        }
    }

    /**
     * Limits the length to keep the matcher's recursion shallow, because a stack overflow might not recur in a replay.
     */
    private static String shortEnough(String text) {
        if (text.length() > MAX_REGEX_INPUT_LENGTH) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("a dynamic template's regular expression, and the names it is"
                    + " tried on, may have at most " + MAX_REGEX_INPUT_LENGTH + " characters");
        }
        return text;
    }

    private static List<String> strings(JsonCursor template, String key) {
        return template.optional(key).map(JsonCursor::strings).orElse(List.of());
    }
}
