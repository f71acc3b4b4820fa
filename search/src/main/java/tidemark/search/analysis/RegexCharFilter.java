package tidemark.search.analysis;

import com.google.common.io.CharStreams;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.regex.Matcher;
import org.apache.lucene.analysis.charfilter.BaseCharFilter;
import org.jspecify.annotations.Nullable;
import tidemark.core.regex.BoundedPattern;

/** Replaces every match of an expression before tokenizing, and maps offsets back to the original text. */
final class RegexCharFilter extends BaseCharFilter {
    private final BoundedPattern pattern;
    private final String replacement;
    private @Nullable Reader replaced;

    RegexCharFilter(Reader input, BoundedPattern pattern, String replacement) {
        super(input);
        this.pattern = pattern;
        this.replacement = replacement;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        if (replaced == null) {
            replaced = new StringReader(replaceAll(CharStreams.toString(input)));
        }
        return replaced.read(buffer, offset, length);
    }

    @Override
    protected int correct(int offset) {
        return Math.max(0, super.correct(offset));
    }

    private String replaceAll(String text) {
        StringBuilder result = new StringBuilder(text.length());
        Matcher matcher = pattern.matcher(text);
        int shift = 0;
        while (pattern.find(matcher)) {
            pattern.replace(matcher, replacement, result);
            int nextShift = matcher.end() - result.length();
            if (nextShift > shift) {
                addOffCorrectMap(result.length(), nextShift);
            }
            // If the replacement is longer than the match, the extra characters map to the match's last character.
            for (int added = 0; added < shift - nextShift; added++) {
                addOffCorrectMap(matcher.end() - shift + added, shift - added - 1);
            }
            shift = nextShift;
        }
        return matcher.appendTail(result).toString();
    }
}
