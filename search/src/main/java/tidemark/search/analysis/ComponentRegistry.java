package tidemark.search.analysis;

import com.google.common.collect.Sets;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import tidemark.core.error.ErrorType;
import tidemark.core.error.SpellingHints;
import tidemark.core.json.JsonCursor;

/**
 * Looks up one kind of analysis component by name: first among the index's own definitions, then among the built-in
 * ones.
 */
final class ComponentRegistry<T> {
    private static final String ANONYMOUS = "__anonymous__";

    private final String kind;
    private final Map<String, Function<ComponentSettings, T>> types;
    private final Function<ComponentSettings, String> typeOf;
    private final Map<String, T> made = new ConcurrentHashMap<>();

    ComponentRegistry(String kind, Map<String, Function<ComponentSettings, T>> types, JsonCursor analysis) {
        this(kind, types, analysis, options -> options.required("type").string());
    }

    /**
     * Builds every definition under the key {@code kind} eagerly, so that an invalid one is rejected even if it is
     * unused.
     */
    ComponentRegistry(
            String kind,
            Map<String, Function<ComponentSettings, T>> types,
            JsonCursor analysis,
            Function<ComponentSettings, String> typeOf) {
        this.kind = kind;
        this.types = types;
        this.typeOf = typeOf;
        analysis.optional(kind)
                .map(JsonCursor::fields)
                .orElse(Map.of())
                .forEach((name, settings) -> made.put(name, make(ComponentSettings.configured(kind, settings))));
    }

    boolean has(String name) {
        return made.containsKey(name) || types.containsKey(name);
    }

    T named(String name) {
        if (!has(name)) {
            Set<String> known = Sets.union(made.keySet(), types.keySet());
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "failed to find " + kind + " [" + name + "]" + SpellingHints.hint(name, known));
        }
        return made.computeIfAbsent(name, type -> make(ComponentSettings.preconfigured(kind, type)));
    }

    /** Returns the component that a name refers to, or that an object defines inline. */
    NamedComponent<T> step(JsonCursor reference) {
        if (!reference.node().isObject()) {
            return new NamedComponent<>(reference.string(), named(reference.string()));
        }
        ComponentSettings options = ComponentSettings.configured(kind, reference.failingAs(ErrorType.ILLEGAL_ARGUMENT));
        return new NamedComponent<>(ANONYMOUS + typeOf.apply(options), make(options));
    }

    private T make(ComponentSettings options) {
        try {
            T component = options.choose("type", typeOf.apply(options), types).apply(options);
            options.refuseMisspellings();
            return component;
        } catch (IllegalArgumentException e) {
            // Lucene has rejected this combination of values.
            throw options.error(String.valueOf(e.getMessage()));
        }
    }
}
