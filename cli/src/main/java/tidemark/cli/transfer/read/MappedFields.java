package tidemark.cli.transfer.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What an index maps already.
 *
 * @param types by dotted name, objects included
 * @param isOpen whether the mapping leaves new fields to be guessed
 */
public record MappedFields(Map<String, String> types, boolean isOpen) {
    public static final MappedFields NONE = new MappedFields(Map.of(), true);

    private static final Set<String> TEXT = Set.of("text", "keyword", "search_as_you_type", "completion", "ip");
    private static final Set<String> WHOLE = Set.of("long", "integer", "short", "byte");

    /** An alias may stand for several indices. */
    public static MappedFields of(List<JsonNode> mappings) {
        Map<String, String> types = new LinkedHashMap<>();
        mappings.forEach(mapping -> collect("", mapping, types));
        return new MappedFields(types, mappings.stream().allMatch(MappedFields::leavesFieldsOpen));
    }

    /** The field that a column's name means, in whatever letter case the file has it. */
    String fieldFor(String column) {
        return types.containsKey(column)
                ? column
                : types.keySet().stream()
                        .filter(column::equalsIgnoreCase)
                        .findFirst()
                        .orElse(column);
    }

    boolean wants(String field) {
        int dot = field.lastIndexOf('.');
        return isOpen && !types.containsKey(field) && (dot < 0 || takesFields(field.substring(0, dot)));
    }

    boolean isText(String field) {
        return TEXT.contains(types.getOrDefault(field, ""));
    }

    /** The node would take such values without a word, and search them without their fractions. */
    Optional<String> warningOfFractions(String field) {
        return WHOLE.contains(types.getOrDefault(field, ""))
                ? Optional.of("[" + field + "] has fractions, but the index maps it as " + types.get(field)
                        + ". If that was declared, searches will drop them.")
                : Optional.empty();
    }

    /** An object that is mapped already has its own rules for new fields. */
    private boolean takesFields(String parent) {
        return !types.containsKey(parent) && wants(parent);
    }

    private static boolean leavesFieldsOpen(JsonNode mapping) {
        return mapping.path("dynamic").asBoolean(!mapping.has("dynamic"))
                && mapping.path("enabled").asBoolean(true)
                && mapping.path("dynamic_templates").isEmpty();
    }

    private static void collect(String prefix, JsonNode object, Map<String, String> types) {
        object.path("properties").forEachEntry((name, field) -> {
            types.put(prefix + name, field.path("type").asText("object"));
            collect(prefix + name + ".", field, types);
        });
    }
}
