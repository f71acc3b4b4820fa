package tidemark.search.highlight;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;

/**
 * The {@code plain} highlighter. It cuts text at token ends into fragments of about equal length, and ranks them by how
 * many distinct matched words they contain. Lucene's classic highlighter is not used, because it marks a whole run of
 * overlapping tokens when only its ends match.
 *
 * @param keepPhrases whether to avoid cutting between two marked words
 */
record PlainFragmentSelector(HighlightOptions style, String field, Analyzer analyzer, boolean keepPhrases)
        implements FragmentSelector {
    private static final Comparator<HighlightFragment> BEST_FIRST = Comparator.comparingLong(
                    (HighlightFragment fragment) -> fragment.marks().stream()
                            .map(mark -> fragment.text()
                                    .substring(mark.start(), mark.end())
                                    .toLowerCase(Locale.ROOT))
                            .distinct()
                            .count())
            .reversed();

    @Override
    public List<String> best(List<HighlightFragment> values) throws IOException {
        List<HighlightFragment> fragments = new ArrayList<>();
        for (HighlightFragment value : values) {
            if (!value.marks().isEmpty()) {
                fragments.addAll(
                        style.fragments() == 0
                                ? List.of(value)
                                : cut(value).stream().sorted(BEST_FIRST).toList());
            }
        }
        if (style.bestFirst()) {
            fragments.sort(BEST_FIRST);
        }
        return fragments.stream()
                .limit(style.fragments() == 0 ? fragments.size() : style.fragments())
                .map(style::render)
                .toList();
    }

    @Override
    public String opening(String value) throws IOException {
        int end = 0;
        try (TokenStream tokens = analyzer.tokenStream(field, value)) {
            OffsetAttribute offsets = tokens.addAttribute(OffsetAttribute.class);
            tokens.reset();
            boolean more = tokens.incrementToken();
            for (; more && offsets.endOffset() < style.noMatchSize(); more = tokens.incrementToken()) {
                end = offsets.endOffset();
            }
            end = !more ? value.length() : offsets.endOffset() == style.noMatchSize() ? offsets.endOffset() : end;
        }
        return style.render(new HighlightFragment(value, 0, Math.min(end, value.length()), List.of()));
    }

    private List<HighlightFragment> cut(HighlightFragment value) throws IOException {
        List<MatchSpan> marks = value.marks();
        List<HighlightFragment> fragments = new ArrayList<>();
        int start = 0;
        int first = 0;
        for (int end : ends(value)) {
            int next = first;
            while (next < marks.size() && marks.get(next).start() < end) {
                next++;
            }
            if (next > first) {
                fragments.add(new HighlightFragment(value.text(), start, end, marks.subList(first, next)));
            }
            start = end;
            first = next;
        }
        return fragments;
    }

    /** Returns the end offset of each fragment. A fragment never ends inside a match. */
    private List<Integer> ends(HighlightFragment value) throws IOException {
        List<MatchSpan> marks = value.marks();
        long size = style.fragmentSize();
        long shortestLast = style.fragmenter() == HighlightOptions.Fragmenter.SPAN ? size / 2 : 0;
        List<Integer> ends = new ArrayList<>();
        try (TokenStream tokens = analyzer.tokenStream(field, value.text())) {
            OffsetAttribute token = tokens.addAttribute(OffsetAttribute.class);
            tokens.reset();
            int reached = 0;
            int ahead = 0;
            while (tokens.incrementToken()) {
                int cut = Math.min(reached, token.startOffset());
                while (ahead < marks.size() && marks.get(ahead).end() <= cut) {
                    ahead++;
                }
                boolean inMark = ahead < marks.size() && marks.get(ahead).start() < cut;
                boolean inPhrase = keepPhrases
                        && ahead > 0
                        && ahead < marks.size()
                        && marks.get(ahead - 1).end() == cut
                        && marks.get(ahead).start() == token.startOffset();
                if (token.endOffset() >= size * (ends.size() + 1)
                        && value.end() - token.endOffset() >= shortestLast
                        && cut > (ends.isEmpty() ? 0 : ends.getLast())
                        && !inMark
                        && !inPhrase) {
                    ends.add(cut);
                }
                reached = Math.max(reached, token.endOffset());
            }
            tokens.end();
        }
        ends.add(value.end());
        return ends;
    }
}
