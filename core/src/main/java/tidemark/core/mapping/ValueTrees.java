package tidemark.core.mapping;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.io.IOException;
import tidemark.core.json.Json;

/** Converts between a token stream and a tree, for structured values: geo points and suggestions. */
final class ValueTrees {
    private ValueTrees() {}

    /**
     * Reads the current value as a tree. Jackson's own reader has no size limit, and clears the current token, which
     * {@code copy_to} reads again.
     */
    static JsonNode read(JsonParser json, DocumentBudget budget) throws IOException {
        budget.addValue();
        return switch (json.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = Json.object();
                for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                    json.nextToken();
                    object.set(key, read(json, budget));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = Json.array();
                while (json.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(json, budget));
                }
                yield array;
            }
            case VALUE_NUMBER_INT -> BigIntegerNode.valueOf(json.getBigIntegerValue());
            case VALUE_NUMBER_FLOAT -> DoubleNode.valueOf(json.getDoubleValue());
            case VALUE_TRUE, VALUE_FALSE -> BooleanNode.valueOf(json.getBooleanValue());
            case VALUE_NULL -> NullNode.getInstance();
            default -> TextNode.valueOf(json.getText());
        };
    }

    static JsonParser parserOn(JsonNode value) throws IOException {
        JsonParser json = value.traverse();
        json.nextToken();
        return json;
    }
}
