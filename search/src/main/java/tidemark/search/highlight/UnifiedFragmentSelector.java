package tidemark.search.highlight;

import java.text.BreakIterator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.lucene.search.uhighlight.Passage;
import org.apache.lucene.search.uhighlight.PassageScorer;
import org.apache.lucene.util.BytesRef;

/**
 * The {@code unified} highlighter. It picks the sentences around the matches and ranks each as if it were a small
 * document.
 */
final class UnifiedFragmentSelector implements FragmentSelector {
    private final PassageScorer scorer = new PassageScorer();
    private final HighlightOptions style;
    private final boolean wholeValues;
    private final BreakIterator sentences;
    private final BreakIterator words;

    /**
     * Creates a selector for one field.
     *
     * @param oneTerm whether each value is a single term, which cannot be cut
     */
    UnifiedFragmentSelector(HighlightOptions style, boolean oneTerm) {
        this.style = style;
        this.wholeValues = oneTerm || style.fragments() == 0;
        this.sentences = BreakIterator.getSentenceInstance(style.locale());
        this.words = BreakIterator.getWordInstance(style.locale());
    }

    private record Ranked(HighlightFragment fragment, int place, float score) {}

    @Override
    public List<String> best(List<HighlightFragment> values) {
        Map<BytesRef, Integer> frequencies = new HashMap<>();
        values.forEach(value ->
                value.marks().forEach(mark -> mark.terms().forEach(term -> frequencies.merge(term, 1, Integer::sum))));
        int length = values.stream().mapToInt(value -> value.end() + 1).sum() - 1;
        List<Ranked> ranked = new ArrayList<>();
        int base = 0;
        for (HighlightFragment value : values) {
            for (HighlightFragment fragment : cut(value)) {
                ranked.add(new Ranked(
                        fragment, ranked.size(), scorer.score(passage(fragment, base, frequencies), length)));
            }
            base += value.end() + 1;
        }
        Stream<Ranked> best = ranked.stream()
                .sorted(Comparator.comparingDouble(Ranked::score).reversed())
                .limit(style.fragments() == 0 ? ranked.size() : style.fragments());
        return (style.bestFirst() ? best : best.sorted(Comparator.comparingInt(Ranked::place)))
                .map(chosen -> style.render(chosen.fragment()).trim())
                .toList();
    }

    @Override
    public String opening(String value) {
        words.setText(value);
        int end = style.noMatchSize() < value.length() ? words.following(style.noMatchSize()) : value.length();
        return style.render(new HighlightFragment(value, 0, end, List.of())).trim();
    }

    private static Passage passage(HighlightFragment fragment, int base, Map<BytesRef, Integer> frequencies) {
        Passage passage = new Passage();
        passage.setStartOffset(base + fragment.start());
        passage.setEndOffset(base + fragment.end());
        for (MatchSpan mark : fragment.marks()) {
            mark.terms()
                    .forEach(term -> passage.addMatch(
                            base + mark.start(), base + mark.end(), term, frequencies.getOrDefault(term, 1)));
        }
        return passage;
    }

    private List<HighlightFragment> cut(HighlightFragment value) {
        List<MatchSpan> marks = value.marks();
        if (marks.isEmpty() || wholeValues) {
            return marks.isEmpty() ? List.of() : List.of(value);
        }
        sentences.setText(value.text());
        words.setText(value.text());
        BreakIterator units = style.boundary() == HighlightOptions.Boundary.WORD ? words : sentences;
        int size = style.boundary() == HighlightOptions.Boundary.WORD ? 0 : style.fragmentSize();
        List<HighlightFragment> fragments = new ArrayList<>();
        int done = 0;
        int unitEnd = 0;
        for (int first = 0, next; first < marks.size(); first = next) {
            int at = marks.get(first).start();
            int start = done;
            if (at >= unitEnd) {
                start = Math.max(done, units.preceding(at + 1));
                unitEnd = units.following(at);
                // Short sentences are joined for as long as they fit.
                for (int more = units.next(); more != BreakIterator.DONE && more - start <= size; more = units.next()) {
                    unitEnd = more;
                }
            }
            int end = unitEnd;
            if (size > 0 && end - start > size) {
                // The available length goes first to the text before the match's first character, and the rest to the
                // text after it.
                int pivot = at + 1;
                start = pivot - size > start ? Math.max(start, words.preceding(pivot - size)) : start;
                int reach = Math.max(pivot, start + size);
                end = reach < end ? Math.min(end, words.following(reach)) : end;
            }
            for (next = first; next < marks.size() && marks.get(next).start() < end; next++) {
                end = Math.max(end, marks.get(next).end());
            }
            fragments.add(new HighlightFragment(value.text(), start, end, marks.subList(first, next)));
            done = end;
        }
        return fragments;
    }
}
