package tidemark.script.syntax;

import com.google.common.base.Ascii;

/** Parses numeric literals: decimal, octal or hexadecimal, with Java's suffixes. */
final class NumberLiteralParser {
    private NumberLiteralParser() {}

    /** Parses a literal together with its sign, because the smallest int has no positive counterpart. */
    static Object value(ScriptToken token, String sign) {
        String text = Ascii.toLowerCase(token.text());
        boolean hexadecimal = text.startsWith("0x");
        try {
            if (!hexadecimal && text.endsWith("f")) {
                return Float.valueOf(sign + text);
            }
            if (!hexadecimal && (text.endsWith("d") || text.contains(".") || text.contains("e"))) {
                return Double.valueOf(sign + text);
            }
            if (text.endsWith("l")) {
                return Long.decode(sign + text.substring(0, text.length() - 1));
            }
            return Integer.decode(sign + text);
        } catch (NumberFormatException e) {
            throw token.error("invalid constant [" + sign + token.text() + "]; a long needs the suffix [L]");
        }
    }
}
