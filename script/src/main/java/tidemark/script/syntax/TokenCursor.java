package tidemark.script.syntax;

import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import tidemark.script.value.ScriptType;

/** The parsers' position in the list of tokens, and their current nesting depth. */
final class TokenCursor {
    private static final ImmutableSet<String> KEYWORDS = ImmutableSet.of(
            "if",
            "in",
            "else",
            "while",
            "do",
            "for",
            "continue",
            "break",
            "return",
            "new",
            "try",
            "catch",
            "throw",
            "this",
            "instanceof",
            "true",
            "false",
            "null");

    private final List<ScriptToken> tokens;
    private int position;
    private int depth;

    TokenCursor(String source) {
        tokens = Lexer.tokens(source);
    }

    ScriptToken peek() {
        return peek(0);
    }

    ScriptToken peek(int ahead) {
        return tokens.get(Math.min(position + ahead, tokens.size() - 1));
    }

    ScriptToken next() {
        ScriptToken token = peek();
        position++;
        return token;
    }

    boolean accept(String word) {
        boolean found = peek().is(word);
        if (found) {
            position++;
        }
        return found;
    }

    void expect(String word) {
        if (!accept(word)) {
            throw peek().unexpected("['" + word + "']");
        }
    }

    boolean isName(int ahead) {
        return peek(ahead).kind() == ScriptToken.Kind.NAME
                && !KEYWORDS.contains(peek(ahead).text());
    }

    ScriptToken name() {
        if (!isName(0)) {
            throw peek().unexpected("a name");
        }
        return next();
    }

    /**
     * Returns how many tokens a type would take up if one started there: a name or {@code Map.Entry}, and any
     * {@code []}.
     */
    int typeLength(int ahead) {
        if (!isName(ahead)) {
            return 0;
        }
        int length = peek(ahead).is("Map")
                        && peek(ahead + 1).is(".")
                        && peek(ahead + 2).is("Entry")
                ? 3
                : 1;
        while (peek(ahead + length).is("[") && peek(ahead + length + 1).is("]")) {
            length += 2;
        }
        return length;
    }

    /** Returns whether a type and then a name come next. */
    boolean atDeclaration() {
        int length = typeLength(0);
        return length > 0 && isName(length);
    }

    /** Reads a type. An array, such as {@code splitOnToken} gives, is a list. */
    ScriptType type() {
        ScriptToken first = name();
        String name = first.is("Map") && accept(".") ? "Map." + name().text() : first.text();
        ScriptType type = ScriptType.named(name).orElseThrow(() -> first.error("cannot resolve type [" + name + "]"));
        while (accept("[")) {
            expect("]");
            type = ScriptType.LIST;
        }
        return type;
    }

    /** Reads items with commas between them, and the symbol that closes them. */
    <T> List<T> listUntil(String closing, Supplier<T> item) {
        List<T> items = new ArrayList<>();
        if (!accept(closing)) {
            do {
                items.add(item.get());
            } while (accept(","));
            expect(closing);
        }
        return items;
    }

    /** Runs a parser that may recurse, and enforces the nesting limit so that the stack cannot overflow. */
    <T> T nested(Supplier<T> parser) {
        StatementParser.checkNesting(++depth, peek().offset());
        T result = parser.get();
        depth--;
        return result;
    }
}
