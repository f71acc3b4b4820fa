package tidemark.api.redis.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Parses a Redis inline command: one line of words separated by spaces, with quotes around words that hold spaces or
 * escapes.
 */
final class InlineCommand {
    /**
     * HTTP is refused, because a web page can make a browser post to this port, and the lines of its body would run as
     * commands.
     */
    private static final Pattern HTTP =
            Pattern.compile("(?i)(post|host:)( .*)?|[a-z-]++ (/|\\*|\\w++:)\\S*+ HTTP/[\\d.]++", Pattern.DOTALL);

    private static final Pattern HEX_ESCAPE = Pattern.compile("\\\\x\\p{XDigit}{2}");

    private final String line;
    private int at;

    private InlineCommand(String line) {
        this.line = line;
    }

    static List<byte[]> split(String line) throws ProtocolException {
        if (HTTP.matcher(line).matches()) {
            throw new ProtocolException("this port speaks the Redis protocol, not HTTP");
        }
        InlineCommand command = new InlineCommand(line);
        List<byte[]> words = new ArrayList<>();
        for (; command.at < line.length(); command.at++) {
            if (!command.endsWord()) {
                words.add(command.word().getBytes(ISO_8859_1));
            }
        }
        return words;
    }

    private String word() throws ProtocolException {
        StringBuilder word = new StringBuilder();
        while (!endsWord()) {
            char letter = line.charAt(at++);
            if (letter == '"' || letter == '\'') {
                appendQuoted(letter, word);
            } else {
                word.append(letter);
            }
        }
        return word.toString();
    }

    private void appendQuoted(char quote, StringBuilder word) throws ProtocolException {
        while (at < line.length() && line.charAt(at) != quote) {
            word.append(quote == '"' ? inDoubleQuotes() : inSingleQuotes());
        }
        if (at++ == line.length() || !endsWord()) {
            throw new ProtocolException("unbalanced quotes in request");
        }
    }

    private char inSingleQuotes() {
        at += line.startsWith("\\'", at) ? 1 : 0;
        return line.charAt(at++);
    }

    private char inDoubleQuotes() {
        if (HEX_ESCAPE.matcher(line).region(at, line.length()).lookingAt()) {
            at += 4;
            return (char) HexFormat.fromHexDigits(line, at - 2, at);
        }
        char letter = line.charAt(at++);
        if (letter != '\\' || at == line.length()) {
            return letter;
        }
        char escaped = line.charAt(at++);
        int known = "nrtba".indexOf(escaped);
        return known < 0 ? escaped : "\n\r\t\b\007".charAt(known);
    }

    private boolean endsWord() {
        return at == line.length() || " \t\r\n".indexOf(line.charAt(at)) >= 0;
    }
}
