package tidemark.search.analysis;

import com.google.common.io.CharStreams;
import java.io.IOException;
import java.util.regex.Matcher;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import tidemark.core.regex.BoundedPattern;

/** Emits the text between the matches of an expression, or one group of each match. */
final class RegexTokenizer extends Tokenizer {
    /** The group number that selects the text between matches. */
    static final int BETWEEN = -1;

    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final OffsetAttribute offsets = addAttribute(OffsetAttribute.class);
    private final BoundedPattern pattern;
    private final int group;
    private String text = "";
    private Matcher matcher;
    private int consumed;

    RegexTokenizer(BoundedPattern pattern, int group) {
        this.pattern = pattern;
        this.group = group;
        this.matcher = pattern.matcher(text);
    }

    @Override
    public boolean incrementToken() {
        clearAttributes();
        while (consumed < text.length()) {
            int previousEnd = consumed;
            if (!pattern.find(matcher)) {
                consumed = text.length();
                return group == BETWEEN && emit(previousEnd, consumed);
            }
            consumed = matcher.end();
            int start = group == BETWEEN ? previousEnd : matcher.start(group);
            int end = group == BETWEEN ? matcher.start() : matcher.end(group);
            if (emit(start, end)) {
                return true;
            }
        }
        return false;
    }

    private boolean emit(int start, int end) {
        if (start >= end) {
            return false;
        }
        term.append(text, start, end);
        offsets.setOffset(correctOffset(start), correctOffset(end));
        return true;
    }

    @Override
    public void reset() throws IOException {
        super.reset();
        begin(CharStreams.toString(input));
    }

    @Override
    public void end() throws IOException {
        super.end();
        offsets.setOffset(correctOffset(text.length()), correctOffset(text.length()));
    }

    @Override
    public void close() throws IOException {
        super.close();
        begin("");
    }

    private void begin(String next) {
        text = next;
        matcher = pattern.matcher(next);
        consumed = 0;
    }
}
