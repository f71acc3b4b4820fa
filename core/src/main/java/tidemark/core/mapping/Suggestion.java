package tidemark.core.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableSetMultimap;
import java.util.List;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;

/**
 * One input of a completion field.
 *
 * @param contexts categories and geohashes, by the name of their context
 */
public record Suggestion(String input, int weight, ImmutableSetMultimap<String, String> contexts) {
    /** The characters that Lucene's suggester reserves to mark ends, contexts, gaps and separators. */
    static final CharMatcher RESERVED = CharMatcher.anyOf("\u0000\u001d\u001e\u001f");

    /** Reads a string, or an object with {@code input}, {@code weight} and {@code contexts}. */
    static List<Suggestion> parse(JsonNode value, FieldType.Completion type) {
        JsonCursor given = JsonCursor.of(value, "completion", ErrorType.ILLEGAL_ARGUMENT);
        if (value.isValueNode()) {
            return List.of(new Suggestion(checked(value.asText()), 1, ImmutableSetMultimap.of()));
        }
        int weight = given.allowing("input", "weight", "contexts").integer("weight", 1);
        if (weight < 0) {
            throw given.error("weight must be in the interval [0..2147483647], but was [" + weight + "]");
        }
        ImmutableSetMultimap<String, String> contexts =
                given.optional("contexts").map(named -> contexts(named, type)).orElse(ImmutableSetMultimap.of());
        return given.optional("input").map(JsonCursor::strings).orElse(List.of()).stream()
                .map(input -> new Suggestion(checked(input), weight, contexts))
                .toList();
    }

    Suggestion cutTo(int length) {
        if (input.length() <= length) {
            return this;
        }
        int end = Character.isLowSurrogate(input.charAt(length)) ? length + 1 : length;
        return new Suggestion(input.substring(0, end), weight, contexts);
    }

    private static ImmutableSetMultimap<String, String> contexts(JsonCursor named, FieldType.Completion type) {
        named.allowing(type.contexts().stream().map(CompletionContext::name).toList());
        ImmutableSetMultimap.Builder<String, String> contexts = ImmutableSetMultimap.builder();
        for (CompletionContext context : type.contexts()) {
            named.optional(context.name())
                    .ifPresent(values -> contexts.putAll(context.name(), context.valuesOf(values.node())));
        }
        return contexts.build();
    }

    private static String checked(String input) {
        int reserved = RESERVED.indexIn(input);
        if (reserved >= 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Illegal input: the control character at position " + reserved + " is reserved");
        }
        return input;
    }
}
