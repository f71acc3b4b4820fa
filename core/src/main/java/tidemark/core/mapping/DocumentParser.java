package tidemark.core.mapping;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Source;

/**
 * Parses documents against a mapping without building a tree: to validate them, to find new fields, or to index their
 * values.
 */
public final class DocumentParser {
    /** Matches a refusal's reason from where it may begin to quote the document's id or values. */
    private static final Pattern QUOTES = Pattern.compile(
            "( in document with id '|\\. Preview of field's value: |(?<=failed to parse): ).*", Pattern.DOTALL);

    private DocumentParser() {}

    /**
     * Throws if a document does not fit the mapping. A document that passes is a single JSON object in well-formed
     * UTF-8.
     *
     * @param id the document's id, for error messages
     * @return whether the document has new fields, which {@link #withFieldsOf} must add first
     */
    public static boolean check(Mapping mapping, MappingOptions options, @Nullable String id, Source source) {
        return !DocumentWalker.checking(mapping, options, id, source).isEmpty();
    }

    /** Throws if a document that is written without a routing has a parent, on whose shard it must be. */
    public static void checkUnrouted(Mapping mapping, MappingOptions options, Source source) {
        if (mapping.joinField().isEmpty()) {
            return;
        }
        values(mapping, options, source, field -> field.type() instanceof FieldType.Join)
                .forEach((field, values) -> {
                    if (((JoinValue) values.getFirst()).parent() != null) {
                        String reason = "[routing] is missing for join field [" + field.name() + "]";
                        throw ErrorType.DOCUMENT_PARSING
                                .failure("failed to parse: " + reason)
                                .causedBy(ErrorType.ILLEGAL_ARGUMENT.failure(reason))
                                .exception();
                    }
                });
    }

    /**
     * Returns the mapping with the fields that dynamic mapping adds for a document; the same object if there are none.
     */
    public static Mapping withFieldsOf(Mapping mapping, MappingOptions options, Source source) {
        return DocumentWalker.checking(mapping, options, null, source).applied();
    }

    /**
     * Passes an accepted document's values to the visitor. The document may have been accepted under an earlier
     * mapping, so nothing is rejected: unmapped fields are skipped, and values that do not fit are reported as ignored.
     */
    public static void visit(Mapping mapping, MappingOptions options, Source source, FieldVisitor visitor) {
        DocumentWalker.visiting(mapping, options, source, visitor);
    }

    /**
     * Returns the values that an accepted document gives the wanted fields, as a {@link FieldVisitor} would get them.
     */
    public static Map<FieldMapping, List<Object>> values(
            Mapping mapping, MappingOptions options, Source source, Predicate<FieldMapping> wanted) {
        Map<FieldMapping, List<Object>> values = new LinkedHashMap<>();
        visit(mapping, options, source, (field, value) -> {
            if (wanted.test(field)) {
                values.computeIfAbsent(field, unused -> new ArrayList<>()).add(value);
            }
        });
        return values;
    }

    /** Shortens the reason of a refusal so that it quotes neither the document's id nor a value. It still names the field. */
    public static String withoutValues(String reason) {
        return QUOTES.matcher(reason).replaceFirst("");
    }
}
