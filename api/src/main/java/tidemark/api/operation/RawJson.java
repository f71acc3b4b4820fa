package tidemark.api.operation;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;

/** Takes a JSON object or array apart without reading its values, so that documents among them keep every byte. */
public final class RawJson {

    /** More than any of our objects knows, so that a flood of unknown ones is refused early. */
    private static final int MAX_FIELDS = 64;

    private RawJson() {}

    public static Map<String, byte[]> fields(byte[] object, String name) {
        Map<String, byte[]> fields = new LinkedHashMap<>();
        try (JsonParser json = Json.parser(object)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw ErrorType.X_CONTENT_PARSE.exception("[" + name + "] must be an object");
            }
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                fields.put(field, value(json, object));
                if (fields.size() > MAX_FIELDS) {
                    throw ErrorType.X_CONTENT_PARSE.exception("[" + name + "] has more fields than it could use");
                }
            }
            if (json.nextToken() != null) {
                throw ErrorType.X_CONTENT_PARSE.exception("[" + name + "] is followed by more content");
            }
        } catch (IOException e) {
            throw Json.malformed(ErrorType.X_CONTENT_PARSE, e);
        }
        return fields;
    }

    /** One field of an object, which is read no further than that. */
    public static Optional<byte[]> field(byte[] object, String wanted) {
        try (JsonParser json = Json.parser(object)) {
            json.nextToken();
            int left = MAX_FIELDS;
            for (String field = json.nextFieldName(); field != null && left-- > 0; field = json.nextFieldName()) {
                json.nextToken();
                if (field.equals(wanted)) {
                    return Optional.of(value(json, object));
                }
                json.skipChildren();
            }
            return Optional.empty();
        } catch (IOException e) {
            throw Json.malformed(ErrorType.X_CONTENT_PARSE, e);
        }
    }

    static List<byte[]> elements(byte[] array, String name, int limit) {
        List<byte[]> elements = new ArrayList<>();
        try (JsonParser json = Json.parser(array)) {
            if (json.nextToken() != JsonToken.START_ARRAY) {
                throw ErrorType.X_CONTENT_PARSE.exception("[" + name + "] must be an array");
            }
            while (json.nextToken() != JsonToken.END_ARRAY) {
                if (elements.size() == limit) {
                    throw ErrorType.CONTENT_TOO_LONG.exception("there may be at most [" + limit + "] " + name);
                }
                elements.add(value(json, array));
            }
        } catch (IOException e) {
            throw Json.malformed(ErrorType.X_CONTENT_PARSE, e);
        }
        return elements;
    }

    /** The bytes of the value that the parser has just reached. The parser is left at its end. */
    private static byte[] value(JsonParser json, byte[] whole) throws IOException {
        long start = json.currentTokenLocation().getByteOffset();
        json.skipChildren().finishToken();
        return Arrays.copyOfRange(
                whole, (int) start, (int) json.currentLocation().getByteOffset());
    }
}
