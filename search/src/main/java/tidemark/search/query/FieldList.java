package tidemark.search.query;

import com.google.common.primitives.Floats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.lucene.search.IndexSearcher;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Wildcards;

/**
 * Field names and patterns with their weights, as in {@code ["title^3", "address.*"]}.
 *
 * @param weights empty for the index's default fields
 */
record FieldList(Map<String, Float> weights) {

    static FieldList parse(List<String> entries) {
        Map<String, Float> weights = new LinkedHashMap<>();
        for (String entry : entries) {
            int caret = entry.indexOf('^');
            Float weight = caret < 0 ? Float.valueOf(1) : Floats.tryParse(entry.substring(caret + 1));
            if (weight == null || weight < 0 || !Float.isFinite(weight)) {
                throw ErrorType.ILLEGAL_ARGUMENT.exception(
                        "the boost of the field [" + entry + "] must be a number that is not negative");
            }
            weights.put(caret < 0 ? entry : entry.substring(0, caret), weight);
        }
        return new FieldList(weights);
    }

    static FieldList parse(JsonCursor options) {
        return parse(options.optional("fields").map(JsonCursor::strings).orElse(List.of()));
    }

    static FieldList of(String pattern) {
        return new FieldList(Map.of(pattern, 1f));
    }

    /** Whether the query searches all fields, in which case a field of an unsuitable type should not cause an error. */
    boolean isEverything(QueryContext context) {
        return orDefault(context).containsKey("*");
    }

    /** Resolves the names and patterns to fields. A field that is named twice gets the product of its weights. */
    List<WeightedField> resolve(QueryContext context) {
        Map<String, WeightedField> found = new LinkedHashMap<>();
        orDefault(context).forEach((pattern, weight) -> {
            for (QueryField field : context.fields(pattern)) {
                if (Wildcards.isPattern(pattern) && !field.suitsText()) {
                    continue;
                }
                found.merge(
                        field.name(),
                        new WeightedField(field, weight),
                        (first, second) -> new WeightedField(field, first.weight() * second.weight()));
            }
        });
        if (found.size() > IndexSearcher.getMaxClauseCount()) {
            throw QueryFailures.limit("field expansion matches too many fields, limit: "
                    + IndexSearcher.getMaxClauseCount() + ", got: " + found.size());
        }
        return List.copyOf(found.values());
    }

    private Map<String, Float> orDefault(QueryContext context) {
        return weights.isEmpty() ? parse(context.settings().defaultFields()).weights : weights;
    }
}
