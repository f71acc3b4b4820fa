package tidemark.search.analysis;

import java.io.IOException;
import java.util.regex.Matcher;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import tidemark.core.regex.BoundedPattern;

/** Replaces the first match, or every match, of an expression in each token. */
final class RegexReplaceFilter extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final BoundedPattern pattern;
    private final String replacement;
    private final boolean all;

    RegexReplaceFilter(TokenStream input, BoundedPattern pattern, String replacement, boolean all) {
        super(input);
        this.pattern = pattern;
        this.replacement = replacement;
        this.all = all;
    }

    @Override
    public boolean incrementToken() throws IOException {
        if (!input.incrementToken()) {
            return false;
        }
        Matcher matcher = pattern.matcher(term.toString());
        if (pattern.find(matcher)) {
            StringBuilder replaced = new StringBuilder();
            do {
                pattern.replace(matcher, replacement, replaced);
            } while (all && pattern.find(matcher));
            term.setEmpty().append(matcher.appendTail(replaced));
        }
        return true;
    }
}
