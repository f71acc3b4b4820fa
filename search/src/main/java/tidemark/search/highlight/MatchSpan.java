package tidemark.search.highlight;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.util.BytesRef;

/**
 * A range of a field value that the query matched.
 *
 * @param terms the terms that matched; several if tokens overlap
 */
record MatchSpan(int start, int end, List<BytesRef> terms) {

    /** Sorts the spans and merges those that overlap. If {@code touching} is set, it merges adjacent spans too. */
    static List<MatchSpan> merged(List<MatchSpan> marks, boolean touching) {
        List<MatchSpan> merged = new ArrayList<>();
        for (MatchSpan mark :
                marks.stream().sorted(Comparator.comparingInt(MatchSpan::start)).toList()) {
            if (merged.isEmpty() || merged.getLast().end + (touching ? 1 : 0) <= mark.start) {
                merged.add(new MatchSpan(mark.start, mark.end, new ArrayList<>(mark.terms)));
            } else {
                MatchSpan last = merged.removeLast();
                last.terms.addAll(mark.terms);
                merged.add(new MatchSpan(last.start, Math.max(last.end, mark.end), last.terms));
            }
        }
        return merged;
    }
}
