package tidemark.cli.transfer.types;

/** What a field holds. */
public enum ValueKind {
    BOOLEAN("boolean"),
    WHOLE("long"),
    FRACTION("double"),
    DATE("date"),
    PLACE("geo_point"),
    CODE("keyword"),
    TEXT("text"),
    CHINESE("text");

    static final int LONGEST_KEYWORD = 256;

    private final String type;

    ValueKind(String type) {
        this.type = type;
    }

    String type() {
        return type;
    }

    /** Of two kinds of text, the one that holds the values of both. */
    ValueKind with(ValueKind other) {
        return compareTo(other) > 0 ? this : other;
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
