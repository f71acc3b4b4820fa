package tidemark.search.analysis;

import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.apache.lucene.analysis.TokenFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.PositionIncrementAttribute;

/** Drops every token whose term has occurred before in the value. */
final class UniqueFilter extends TokenFilter {
    private final CharTermAttribute term = addAttribute(CharTermAttribute.class);
    private final PositionIncrementAttribute increment = addAttribute(PositionIncrementAttribute.class);
    private Set<String> seen = new HashSet<>();

    UniqueFilter(TokenStream input) {
        super(input);
    }

    @Override
    public boolean incrementToken() throws IOException {
        int droppedIncrement = 0;
        while (input.incrementToken()) {
            if (seen.add(term.toString())) {
                // A token at the same position as a dropped one must not move back to the previous position.
                if (increment.getPositionIncrement() == 0) {
                    increment.setPositionIncrement(droppedIncrement);
                }
                return true;
            }
            droppedIncrement = Math.max(droppedIncrement, increment.getPositionIncrement());
        }
        return false;
    }

    @Override
    public void reset() throws IOException {
        super.reset();
        seen = new HashSet<>();
    }
}
