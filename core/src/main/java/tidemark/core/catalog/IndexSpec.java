package tidemark.core.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Iterables;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/**
 * What a template, or a request to create an index, says the index should have.
 *
 * @param mappings lowest layer first, as they were sent, since one layer alone need not be a valid mapping
 */
public record IndexSpec(FlatSettings settings, List<JsonNode> mappings, ImmutableSortedMap<String, Alias> aliases) {
    /** The keys that {@link #parse} reads. */
    public static final List<String> KEYS = List.of("settings", "mappings", "aliases");

    static final IndexSpec EMPTY = new IndexSpec(FlatSettings.EMPTY, List.of(), ImmutableSortedMap.of());

    /** Leaves other keys to the caller. */
    public static IndexSpec parse(JsonCursor json) {
        return new IndexSpec(
                json.optional("settings")
                        .map(settings -> FlatSettings.parse(settings.node()))
                        .orElse(EMPTY.settings),
                json
                        .optional("mappings")
                        .filter(mappings -> !mappings.fields().isEmpty())
                        .map(JsonCursor::node)
                        .stream()
                        .toList(),
                json.optional("aliases").map(Alias::parseAll).orElse(EMPTY.aliases));
    }

    /** Where both name the same setting, alias, field or dynamic template, that of the upper layer wins whole. */
    public IndexSpec overlaidWith(IndexSpec upper) {
        SortedMap<String, Alias> allAliases = new TreeMap<>(aliases);
        allAliases.putAll(upper.aliases);
        return new IndexSpec(
                settings.overlaidWith(upper.settings),
                Stream.concat(mappings.stream(), upper.mappings.stream()).toList(),
                ImmutableSortedMap.copyOfSorted(allAliases));
    }

    /** The aliases, with the index's name in place of {@code {index}} in theirs. */
    public Map<String, Alias> aliasesOf(String index) {
        Map<String, Alias> named = new TreeMap<>();
        aliases.forEach((name, alias) -> named.put(name.replace("{index}", index), alias));
        return named;
    }

    /** Of a single layer, as a template holds. */
    ObjectNode toJson(boolean flatSettings) {
        ObjectNode json = Json.object();
        json.set("settings", settings.toJson(flatSettings));
        json.set("mappings", Iterables.getOnlyElement(mappings, Json.object()));
        json.set("aliases", Alias.toJson(aliases));
        return json;
    }
}
