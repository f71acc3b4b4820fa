package tidemark.cluster.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tidemark.core.json.Json;

/**
 * Carries a JSON tree between nodes as maps, lists and values. Sending it as text would turn floats into doubles, and
 * infinities into strings.
 */
record PlainJson(Object root) {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private enum Nothing {
        NULL,
        MISSING
    }

    /** Raw JSON text that must be kept exactly, such as a source with its original digits. */
    private record Written(String text) {}

    static PlainJson of(JsonNode tree) {
        return new PlainJson(plain(tree));
    }

    JsonNode toTree() {
        return tree(root);
    }

    private static Object plain(JsonNode node) {
        return switch (node.getNodeType()) {
            case OBJECT -> {
                Map<String, Object> fields = new LinkedHashMap<>();
                node.properties().forEach(field -> fields.put(field.getKey(), plain(field.getValue())));
                yield fields;
            }
            case ARRAY -> node.valueStream().map(PlainJson::plain).toList();
            case STRING -> node.textValue();
            case NUMBER -> node.isShort() ? (Object) node.intValue() : node.numberValue();
            case BOOLEAN -> node.booleanValue();
            case BINARY -> ((BinaryNode) node).binaryValue();
            case NULL -> Nothing.NULL;
            case MISSING -> Nothing.MISSING;
            case POJO -> new Written(new String(Json.bytes(node), UTF_8));
        };
    }

    private static JsonNode tree(Object plain) {
        return switch (plain) {
            case Map<?, ?> fields -> {
                ObjectNode object = Json.object();
                fields.forEach((name, value) -> object.set((String) name, tree(value)));
                yield object;
            }
            case List<?> elements -> {
                ArrayNode array = Json.array();
                elements.forEach(element -> array.add(tree(element)));
                yield array;
            }
            case String text -> NODES.textNode(text);
            case Integer number -> NODES.numberNode(number);
            case Long number -> NODES.numberNode(number);
            case Float number -> NODES.numberNode(number);
            case Double number -> NODES.numberNode(number);
            case BigInteger number -> BigIntegerNode.valueOf(number);
            case BigDecimal number -> DecimalNode.valueOf(number);
            case Boolean flag -> NODES.booleanNode(flag);
            case byte[] bytes -> NODES.binaryNode(bytes);
            case Nothing nothing -> nothing == Nothing.NULL ? NODES.nullNode() : NODES.missingNode();
            case Written written -> NODES.rawValueNode(new RawValue(written.text()));
            default -> throw new IllegalArgumentException(plain.getClass() + " has no place in JSON");
        };
    }
}
