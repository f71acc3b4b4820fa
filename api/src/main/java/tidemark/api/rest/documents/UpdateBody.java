package tidemark.api.rest.documents;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableSet;
import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Spelling;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Source;

/**
 * The body of an update, taken apart. Its documents are cut from the request's bytes, so their numbers keep their digits.
 *
 * @param options every other field
 */
record UpdateBody(@Nullable Source doc, @Nullable Source upsert, JsonCursor options) {
    private static final String NAME = "UpdateRequest";
    private static final ImmutableSet<String> FIELDS = ImmutableSet.<String>builder()
            .add("doc", "upsert", "script", "doc_as_upsert", "scripted_upsert", "detect_noop", "_source")
            .addAll(Conditions.NAMES)
            .build();

    static UpdateBody parse(byte[] body) {
        Source doc = null;
        Source upsert = null;
        ObjectNode options = Json.object();
        try (JsonParser json = Json.parser(body)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw ErrorType.X_CONTENT_PARSE.exception("[" + NAME + "] must be an object");
            }
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                requireKnown(name);
                switch (name) {
                    case "doc" -> doc = nextDocument(json, body, name);
                    case "upsert" -> upsert = nextDocument(json, body, name);
                    default -> options.set(name, Json.parse(nextValue(json, body)));
                }
            }
            if (json.nextToken() != null) {
                throw ErrorType.X_CONTENT_PARSE.exception("[" + NAME + "] is followed by more content");
            }
        } catch (IOException e) {
            throw Json.malformed(ErrorType.X_CONTENT_PARSE, e);
        }
        return new UpdateBody(doc, upsert, JsonCursor.of(options, NAME, ErrorType.X_CONTENT_PARSE));
    }

    private static void requireKnown(String name) {
        if (!FIELDS.contains(name)) {
            // Elasticsearch words this hint without the arrow.
            throw ErrorType.X_CONTENT_PARSE.exception("[" + NAME + "] unknown field [" + name + "]"
                    + Spelling.hint(name, FIELDS).replace(" ->", ""));
        }
    }

    private static @Nullable Source nextDocument(JsonParser json, byte[] body, String name) throws IOException {
        byte[] value = nextValue(json, body);
        return switch (json.currentToken()) {
            case END_OBJECT -> new Source(value);
            case VALUE_NULL -> null;
            default -> throw ErrorType.X_CONTENT_PARSE.exception("[" + NAME + "] [" + name + "] must be an object");
        };
    }

    private static byte[] nextValue(JsonParser json, byte[] body) throws IOException {
        json.nextToken();
        long start = json.currentTokenLocation().getByteOffset();
        json.skipChildren().finishToken();
        return Arrays.copyOfRange(
                body, (int) start, (int) json.currentLocation().getByteOffset());
    }
}
