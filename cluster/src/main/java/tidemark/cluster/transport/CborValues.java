package tidemark.cluster.transport;

import static com.fasterxml.jackson.core.JsonToken.END_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.VALUE_STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import tidemark.core.json.Json;

/**
 * Writes strings and JSON trees as CBOR without losing anything. CBOR's own text cannot hold half a surrogate pair, and
 * its numbers do not tell a small long from an int.
 */
final class CborValues {
    private static final CharMatcher SURROGATES = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    // These kinds of JSON value are sent as an array that starts with the kind. A kind must never change its meaning.
    private static final int OBJECT = 0;
    private static final int ARRAY = 1;
    private static final int LONG = 2;
    private static final int BIG_INTEGER = 3;
    private static final int BIG_DECIMAL = 4;
    private static final int BINARY = 5;
    private static final int MISSING = 6;
    private static final int NULL = 7;

    /** This kind is JSON text that must be kept exactly, such as a source with its original digits. */
    private static final int RAW = 8;

    private CborValues() {}

    /** Writes a string as text, or as the bytes of its UTF-16 form if it has a surrogate. */
    static void writeString(String text, JsonGenerator out) throws IOException {
        if (SURROGATES.matchesAnyOf(text)) {
            out.writeBinary(PackedArrays.pack(text.toCharArray()));
        } else {
            out.writeString(text);
        }
    }

    static String readString(JsonParser in) throws IOException {
        return in.hasToken(VALUE_STRING) ? in.getText() : new String(PackedArrays.chars(in.getBinaryValue()));
    }

    static void writeJson(JsonNode node, JsonGenerator out) throws IOException {
        if (node.isTextual()) {
            writeString(node.textValue(), out);
        } else if (node.isBoolean()) {
            out.writeBoolean(node.booleanValue());
        } else if (node.isInt() || node.isShort()) {
            out.writeNumber(node.intValue());
        } else if (node.isFloat()) {
            out.writeNumber(node.floatValue());
        } else if (node.isDouble()) {
            out.writeNumber(node.doubleValue());
        } else {
            out.writeStartArray();
            writeWithKind(node, out);
            out.writeEndArray();
        }
    }

    private static void writeWithKind(JsonNode node, JsonGenerator out) throws IOException {
        if (node.isObject()) {
            out.writeNumber(OBJECT);
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                writeString(field.getKey(), out);
                writeJson(field.getValue(), out);
            }
        } else if (node.isArray()) {
            out.writeNumber(ARRAY);
            for (JsonNode element : node) {
                writeJson(element, out);
            }
        } else if (node.isLong()) {
            out.writeNumber(LONG);
            out.writeNumber(node.longValue());
        } else if (node.isBigInteger()) {
            out.writeNumber(BIG_INTEGER);
            out.writeBinary(node.bigIntegerValue().toByteArray());
        } else if (node.isBigDecimal()) {
            out.writeNumber(BIG_DECIMAL);
            out.writeString(node.decimalValue().toString());
        } else if (node.isBinary()) {
            out.writeNumber(BINARY);
            out.writeBinary(node.binaryValue());
        } else if (node.isPojo()) {
            out.writeNumber(RAW);
            out.writeBinary(Json.bytes(node));
        } else {
            out.writeNumber(node.isNull() ? NULL : MISSING);
        }
    }

    static JsonNode readJson(JsonParser in) throws IOException {
        return switch (in.currentToken()) {
            case VALUE_STRING, VALUE_EMBEDDED_OBJECT -> NODES.textNode(readString(in));
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(in.getBooleanValue());
            case VALUE_NUMBER_INT -> NODES.numberNode(in.getIntValue());
            case VALUE_NUMBER_FLOAT ->
                in.getNumberType() == JsonParser.NumberType.FLOAT
                        ? NODES.numberNode(in.getFloatValue())
                        : NODES.numberNode(in.getDoubleValue());
            case START_ARRAY -> readKind(in.nextIntValue(-1), in);
            default -> throw new IOException("expected a JSON value, but found " + in.currentToken());
        };
    }

    private static JsonNode readKind(int kind, JsonParser in) throws IOException {
        if (kind == OBJECT) {
            ObjectNode object = Json.object();
            while (in.nextToken() != END_ARRAY) {
                String name = readString(in);
                in.nextToken();
                object.set(name, readJson(in));
            }
            return object;
        }
        if (kind == ARRAY) {
            ArrayNode array = Json.array();
            while (in.nextToken() != END_ARRAY) {
                array.add(readJson(in));
            }
            return array;
        }
        in.nextToken();
        if (kind == NULL || kind == MISSING) {
            return kind == NULL ? NODES.nullNode() : NODES.missingNode();
        }
        JsonNode value = switch (kind) {
            case LONG -> NODES.numberNode(in.getLongValue());
            case BIG_INTEGER -> BigIntegerNode.valueOf(new BigInteger(in.getBinaryValue()));
            case BIG_DECIMAL -> DecimalNode.valueOf(new BigDecimal(in.getText()));
            case BINARY -> NODES.binaryNode(in.getBinaryValue());
            case RAW -> NODES.rawValueNode(new RawValue(new String(in.getBinaryValue(), UTF_8)));
            default -> throw new IOException("this build's protocol has no JSON value of kind " + kind);
        };
        in.nextToken();
        return value;
    }
}
