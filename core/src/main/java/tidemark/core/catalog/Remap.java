package tidemark.core.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.DocumentParser;

/**
 * An attempt to rebuild an index's Lucene indices under a new mapping. It is removed from the metadata when it
 * succeeds.
 */
public sealed interface Remap {

    /** Returns the generation that this remap builds. Each remap of an index has a different one. */
    long generation();

    /**
     * A remap in progress. It holds the request and not the resulting mapping, so that fields added meanwhile reach
     * both mappings.
     */
    record Running(long generation, JsonNode mappings, FlatSettings settings) implements Remap {}

    record Failed(long generation, Failure failure) implements Remap {}

    /**
     * Returns the failure of a remap whose mapping refuses a stored document. The catalog keeps it after the document is
     * gone, so it quotes no value. The id is only a detail, which can be left out for callers that may not read it.
     */
    static Failure misfit(String id, Failure refusal) {
        return new Failure(
                        refusal.type(),
                        refusal.status(),
                        "a stored document does not fit the new mapping: "
                                + DocumentParser.withoutValues(refusal.reason()))
                .with("id", id);
    }

    default ObjectNode toStored() {
        ObjectNode json = Json.object().put("generation", generation());
        switch (this) {
            case Running running -> {
                json.set("mappings", running.mappings());
                json.set("settings", running.settings().toJson(true));
            }
            case Failed(long unused, Failure failure) -> StoredFailures.write(failure, json);
        }
        return json;
    }

    static Remap fromStored(JsonCursor json) {
        long generation = json.required("generation").longValue();
        if (json.has("mappings")) {
            return new Running(
                    generation,
                    json.required("mappings").node(),
                    FlatSettings.parse(json.required("settings").node()));
        }
        return new Failed(generation, withoutQuotes(StoredFailures.read(json)));
    }

    /** Earlier builds stored a misfit with the document's id and value in its reason. */
    private static Failure withoutQuotes(Failure stored) {
        String id = String.valueOf(stored.details().get("id"));
        String start = "the stored document [" + id + "] does not fit the new mapping: ";
        return stored.reason().startsWith(start)
                ? misfit(
                        id,
                        new Failure(
                                stored.type(), stored.status(), stored.reason().substring(start.length())))
                : stored;
    }
}
