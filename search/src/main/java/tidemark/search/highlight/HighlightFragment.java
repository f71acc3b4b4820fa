package tidemark.search.highlight;

import java.util.List;

/**
 * A stretch of one value, and the marks inside it.
 *
 * @param text the whole value
 */
record HighlightFragment(String text, int start, int end, List<MatchSpan> marks) {

    static HighlightFragment whole(String text, List<MatchSpan> marks) {
        return new HighlightFragment(text, 0, text.length(), marks);
    }
}
