package tidemark.search.analysis;

import com.google.common.base.Splitter;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tidemark.core.regex.BoundedPattern;

/** Reads the options of the components that run a regular expression. */
final class PatternOptions {
    private static final Map<String, Integer> FLAGS = Map.of(
            "CANON_EQ", Pattern.CANON_EQ,
            "CASE_INSENSITIVE", Pattern.CASE_INSENSITIVE,
            "COMMENTS", Pattern.COMMENTS,
            "DOTALL", Pattern.DOTALL,
            "LITERAL", Pattern.LITERAL,
            "MULTILINE", Pattern.MULTILINE,
            "UNICODE_CASE", Pattern.UNICODE_CASE,
            "UNICODE_CHARACTER_CLASS", Pattern.UNICODE_CHARACTER_CLASS,
            "UNICODE_CHAR_CLASS", Pattern.UNICODE_CHARACTER_CLASS,
            "UNIX_LINES", Pattern.UNIX_LINES);

    private PatternOptions() {}

    /** Compiles an expression under the component's {@code flags}. */
    static BoundedPattern pattern(String source, ComponentSettings options) {
        int flags = 0;
        for (String flag : Splitter.on('|').trimResults().omitEmptyStrings().split(options.string("flags", ""))) {
            flags |= options.choose("flag", flag.toUpperCase(Locale.ROOT), FLAGS);
        }
        try {
            return BoundedPattern.compile(source, flags);
        } catch (PatternSyntaxException e) {
            throw options.error("invalid [pattern] [" + source + "]: " + e.getDescription());
        }
    }

    /** Reads the option {@code replacement}, and rejects it if it refers to a group that the expression lacks. */
    static String replacement(BoundedPattern pattern, ComponentSettings options) {
        String replacement = options.string("replacement", "");
        try {
            pattern.checkReplacement(replacement);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw options.error("invalid [replacement] [" + replacement + "]: " + e.getMessage());
        }
        return replacement;
    }
}
