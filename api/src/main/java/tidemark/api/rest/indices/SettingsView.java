package tidemark.api.rest.indices;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import tidemark.api.http.Params;
import tidemark.core.catalog.FlatSettings;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Json;
import tidemark.core.json.Wildcards;

/** Which of an index's settings a request wants to see, and in what form. */
record SettingsView(List<String> patterns, boolean flat, boolean withDefaults, boolean human) {
    static final List<String> PARAMS = List.of("flat_settings", "include_defaults");

    static SettingsView of(Params params, List<String> patterns) {
        return new SettingsView(
                patterns,
                params.bool("flat_settings", false),
                params.bool("include_defaults", false),
                params.bool("human", false));
    }

    /** Renders the fields {@code settings} and {@code defaults}, or neither if no setting matches. */
    ObjectNode render(IndexSettings settings) {
        FlatSettings explicit = selected(human ? settings.humanReadable() : settings.explicit());
        FlatSettings defaults = withDefaults ? selected(settings.defaults()) : FlatSettings.EMPTY;
        ObjectNode json = Json.object();
        if (!explicit.isEmpty() || !defaults.isEmpty()) {
            json.set("settings", explicit.toJson(flat));
        }
        return defaults.isEmpty() ? json : json.set("defaults", defaults.toJson(flat));
    }

    private FlatSettings selected(FlatSettings settings) {
        return settings.filter(name -> Wildcards.matchesAny(patterns, name));
    }
}
