package tidemark.search.highlight;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.util.BytesRef;

/**
 * A stretch of a value that the query matched.
 *
 * @param terms what it matched as; several where tokens overlap
 */
record Mark(int start, int end, List<BytesRef> terms) {

    /** In order, with those that overlap made one, and if asked those that only touch. */
    static List<Mark> merged(List<Mark> marks, boolean touching) {
        List<Mark> merged = new ArrayList<>();
        for (Mark mark :
                marks.stream().sorted(Comparator.comparingInt(Mark::start)).toList()) {
            if (merged.isEmpty() || merged.getLast().end + (touching ? 1 : 0) <= mark.start) {
                merged.add(new Mark(mark.start, mark.end, new ArrayList<>(mark.terms)));
            } else {
                Mark last = merged.removeLast();
                last.terms.addAll(mark.terms);
                merged.add(new Mark(last.start, Math.max(last.end, mark.end), last.terms));
            }
        }
        return merged;
    }
}
