package tidemark.core.mapping;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.Source;

/** Reads documents against a mapping, streaming. */
public final class DocumentParser {
    private DocumentParser() {}

    /**
     * Refuses a document that does not fit. One that passes is a single JSON object in well-formed UTF-8.
     *
     * @param id names the document in a refusal
     * @return whether the mapping must first grow by {@link #withFieldsOf}
     */
    public static boolean check(Mapping mapping, MappingOptions options, @Nullable String id, Source source) {
        return !DocumentWalk.checking(mapping, options, id, source).isEmpty();
    }

    /** The mapping with the fields that dynamic mapping adds for a document; the same object if there are none. */
    public static Mapping withFieldsOf(Mapping mapping, MappingOptions options, Source source) {
        return DocumentWalk.checking(mapping, options, null, source).applied();
    }

    /**
     * Hands over the values of a document that was accepted, perhaps under an earlier mapping. It refuses nothing:
     * unmapped fields are skipped, and values that do not fit are reported as ignored.
     */
    public static void visit(Mapping mapping, MappingOptions options, Source source, FieldVisitor visitor) {
        DocumentWalk.visiting(mapping, options, source, visitor);
    }

    /** The values that an accepted document gives the wanted fields, as a {@link FieldVisitor} would get them. */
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
}
