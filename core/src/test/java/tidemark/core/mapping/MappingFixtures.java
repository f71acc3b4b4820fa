package tidemark.core.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import tidemark.core.json.Json;
import tidemark.core.json.Source;

/** Lets tests write JSON with single quotes. */
final class MappingFixtures {
    private MappingFixtures() {}

    static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }

    static Mapping mapping(String text) {
        return Mapping.parse(json(text));
    }

    /** A mapping with one field, {@code f}. */
    static Mapping field(String definition) {
        return mapping("{'properties': {'f': " + definition + "}}");
    }

    static Source document(String text) {
        return Source.of(text.replace('\'', '"'));
    }
}
