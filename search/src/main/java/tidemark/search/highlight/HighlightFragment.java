package tidemark.search.highlight;

import java.util.List;

/**
 * A range of one field value, and the matches inside it.
 *
 * @param text the whole value
 */
record HighlightFragment(String text, int start, int end, List<MatchSpan> marks) {

    static HighlightFragment whole(String text, List<MatchSpan> marks) {
        return new HighlightFragment(text, 0, text.length(), marks);
    }
}
