package tidemark.server.transfer.types;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.core.json.Json;

/** What a field holds, with the mapping that suits it. */
public enum ValueKind {
    BOOLEAN("boolean", ""),
    WHOLE("long", ""),
    FRACTION("double", ""),
    DATE("date", ""),
    PLACE("geo_point", ""),
    CODE("keyword", ""),
    TEXT("text", ", with .keyword"),
    CHINESE("text", ", analyzer chinese, with .keyword");

    private static final int LONGEST_KEYWORD = 256;

    private final String type;
    private final String details;

    ValueKind(String type, String details) {
        this.type = type;
        this.details = details;
    }

    public String description() {
        return type + details;
    }

    public JsonNode mapping() {
        ObjectNode mapping = Json.object().put("type", type);
        if (this == CHINESE) {
            mapping.put("analyzer", "chinese");
        }
        if (this == TEXT || this == CHINESE) {
            mapping.putObject("fields")
                    .putObject("keyword")
                    .put("type", "keyword")
                    .put("ignore_above", LONGEST_KEYWORD);
        }
        return mapping;
    }

    /** The kind that holds the values of both. Only ids and numbers too long to be exact make codes, so those stay. */
    ValueKind with(ValueKind other) {
        if (this == other) {
            return this;
        }
        ValueKind wider = compareTo(other) > 0 ? this : other;
        return wider.compareTo(CODE) >= 0 || (isNumber() && other.isNumber()) ? wider : TEXT;
    }

    boolean isNumber() {
        return this == WHOLE || this == FRACTION;
    }

    /** Digits that are no number, such as 007, make a code. */
    static ValueKind ofText(String text) {
        if (text.length() <= LONGEST_KEYWORD && Spellings.isDigits(text)) {
            return CODE;
        }
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) >= '⺀' && Character.isIdeographic(text.codePointAt(i))) {
                return CHINESE;
            }
        }
        return TEXT;
    }
}
