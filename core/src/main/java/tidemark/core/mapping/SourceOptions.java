package tidemark.core.mapping;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import java.util.Optional;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;
import tidemark.core.json.SourceFilter;

/** A mapping's {@code _source} options, which limit what responses show. The whole source is always stored. */
public record SourceOptions(boolean enabled, ImmutableList<String> includes, ImmutableList<String> excludes) {
    public static final SourceOptions WHOLE = new SourceOptions(true, ImmutableList.of(), ImmutableList.of());

    static SourceOptions parse(JsonCursor definition) {
        definition.allowing("enabled", "includes", "excludes");
        return new SourceOptions(
                definition.bool("enabled", true), patterns(definition, "includes"), patterns(definition, "excludes"));
    }

    /** Returns the part of a source that responses may show, or empty if {@code _source} is disabled. */
    public Optional<Source> shown(Source whole) {
        return enabled ? Optional.of(new SourceFilter(true, includes, excludes).apply(whole)) : Optional.empty();
    }

    /** Returns whether replies leave out a value at this dotted path. */
    public boolean hides(String path) {
        return !enabled
                || SourceFilter.covers(excludes, path)
                || (!includes.isEmpty() && !SourceFilter.covers(includes, path));
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object();
        if (!enabled) {
            json.put("enabled", false);
        }
        includes.forEach(pattern -> json.withArrayProperty("includes").add(pattern));
        excludes.forEach(pattern -> json.withArrayProperty("excludes").add(pattern));
        return json;
    }

    private static ImmutableList<String> patterns(JsonCursor definition, String key) {
        return definition
                .optional(key)
                .map(value -> ImmutableList.copyOf(value.strings()))
                .orElse(ImmutableList.of());
    }
}
