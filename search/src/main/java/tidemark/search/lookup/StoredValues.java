package tidemark.search.lookup;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tidemark.core.json.Source;
import tidemark.core.mapping.DocumentParser;
import tidemark.core.mapping.Mapping;
import tidemark.core.mapping.MappingOptions;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.SearchField;

/** Serves {@code stored_fields} from the source, which is always stored, so that Lucene does not store values twice. */
public final class StoredValues {
    private StoredValues() {}

    /** The values of the root document's fields that match a pattern and are mapped with {@code store: true}. */
    public static Map<String, List<Object>> of(IndexSchema schema, Source source, List<String> patterns) {
        Set<String> wanted = patterns.stream()
                .flatMap(pattern -> schema.fieldsMatching(pattern).values().stream())
                .filter(field -> field.nestedPath().isEmpty())
                .map(SearchField::name)
                .collect(Collectors.toSet());
        Mapping mapping = schema.mapping();
        MappingOptions options = schema.metadata().settings().mappingOptions();
        Map<String, List<Object>> shown = new LinkedHashMap<>();
        DocumentParser.values(mapping, options, source, field -> field.stored() && wanted.contains(field.name()))
                .forEach((field, values) -> shown.put(
                        field.name(),
                        values.stream()
                                .map(schema.field(field.name()).orElseThrow().sourceFormat(null))
                                .toList()));
        return shown;
    }
}
