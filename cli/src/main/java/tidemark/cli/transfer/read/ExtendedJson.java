package tidemark.cli.transfer.read;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;

/** Converts MongoDB's Extended JSON wrappers, such as {@code {"$oid": "65a1"}}, to plain values. */
final class ExtendedJson {
    private static final Set<String> WRAPPERS =
            Set.of("$oid", "$uuid", "$date", "$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");

    private ExtendedJson() {}

    /** Copies the value at which the parser stands. Numbers keep their digits. */
    static void copy(JsonParser json, JsonGenerator out) throws IOException {
        if (json.currentToken() == JsonToken.START_OBJECT) {
            copyObject(json, out);
        } else if (json.currentToken() == JsonToken.START_ARRAY) {
            out.writeStartArray();
            while (json.nextToken() != JsonToken.END_ARRAY) {
                copy(json, out);
            }
            out.writeEndArray();
        } else if (json.currentToken().isNumeric()) {
            out.writeNumber(json.getText());
        } else {
            out.copyCurrentEvent(json);
        }
    }

    private static void copyObject(JsonParser json, JsonGenerator out) throws IOException {
        String name = json.nextFieldName();
        if (name != null && WRAPPERS.contains(name)) {
            json.nextToken();
            unwrap(name, json, out);
            if (json.nextToken() != JsonToken.END_OBJECT) {
                throw new IOException("[" + name + "] has other fields beside it");
            }
            return;
        }
        out.writeStartObject();
        for (; name != null; name = json.nextFieldName()) {
            out.writeFieldName(name);
            json.nextToken();
            copy(json, out);
        }
        out.writeEndObject();
    }

    private static void unwrap(String wrapper, JsonParser json, JsonGenerator out) throws IOException {
        if (wrapper.equals("$date") && json.currentToken() != JsonToken.VALUE_STRING) {
            out.writeString(dateOf(json).toString());
        } else if (wrapper.startsWith("$number")
                && JSON_NUMBER.matcher(json.getText()).matches()) {
            out.writeNumber(json.getText());
        } else {
            copy(json, out);
        }
    }

    /** Reads a date given in epoch milliseconds, either bare or in a {@code $numberLong}. */
    private static Instant dateOf(JsonParser json) throws IOException {
        boolean isWrapped = json.currentToken() == JsonToken.START_OBJECT && "$numberLong".equals(json.nextFieldName());
        Long millis = Longs.tryParse(String.valueOf(isWrapped ? json.nextTextValue() : json.getText()));
        if (millis == null || (isWrapped && json.nextToken() != JsonToken.END_OBJECT)) {
            throw new IOException("[$date] holds no date");
        }
        return Instant.ofEpochMilli(millis);
    }
}
