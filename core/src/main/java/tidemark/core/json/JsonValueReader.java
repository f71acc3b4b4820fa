package tidemark.core.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;

/**
 * Parses one JSON text into plain Java values. The number of tokens is limited: two bytes of text can take seventy
 * bytes of heap, and a logged update that exhausted the heap would do so again in every replay.
 */
final class JsonValueReader {
    private static final int MAX_TOKENS = 5_000_000;

    private final JsonParser json;
    private int tokens;

    JsonValueReader(JsonParser json) {
        this.json = json;
    }

    /** Returns the value that starts at the parser's current token. */
    @Nullable
    Object read() throws IOException {
        count();
        return switch (json.currentToken()) {
            case START_OBJECT -> readObject();
            case START_ARRAY -> readArray();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new NumberLiteral(json.getText());
            case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
            case VALUE_NULL -> null;
            default -> json.getText();
        };
    }

    Map<String, @Nullable Object> readObject() throws IOException {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
            count();
            json.nextToken();
            fields.put(name, read());
        }
        count();
        return fields;
    }

    private List<@Nullable Object> readArray() throws IOException {
        List<@Nullable Object> elements = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            elements.add(read());
        }
        count();
        return elements;
    }

    private void count() {
        if (++tokens > MAX_TOKENS) {
            throw ErrorType.CONTENT_TOO_LONG.exception("a document with more than " + MAX_TOKENS
                    + " JSON names, values and brackets can only be read or replaced whole");
        }
    }
}
