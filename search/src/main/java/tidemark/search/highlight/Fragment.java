package tidemark.search.highlight;

import java.util.List;

/**
 * A stretch of one value, and the marks inside it.
 *
 * @param text the whole value
 */
record Fragment(String text, int start, int end, List<Mark> marks) {

    static Fragment whole(String text, List<Mark> marks) {
        return new Fragment(text, 0, text.length(), marks);
    }
}
