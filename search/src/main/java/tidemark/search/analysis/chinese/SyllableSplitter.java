package tidemark.search.analysis.chinese;

import java.util.ArrayList;
import java.util.List;

/**
 * Finds the likely ways to split typed letters into pinyin syllables: "xian" is one syllable or two, and "zjdj" is four
 * initials.
 */
final class SyllableSplitter {
    /** The initials that take two letters. */
    static final List<String> DOUBLE_INITIALS = List.of("zh", "ch", "sh");

    private static final int WAYS_KEPT = 8;
    private static final int MAX_SYLLABLE_LENGTH = 6;

    private static final int SYLLABLE_COST = 1;
    private static final int UNFINISHED_COST = 2;
    private static final int LETTER_COST = 3;
    /** A two-letter initial costs more than two separate letters, because "sh" more often means 上海 than 上. */
    private static final int DOUBLE_INITIAL_COST = 2 * LETTER_COST + 1;

    /**
     * What was typed for one character of the document.
     *
     * @param terms the character must be indexed with one of these terms
     */
    record Slot(StackedToken typed, List<String> terms) {}

    private SyllableSplitter() {}

    /**
     * Returns the cheapest ways to group the typed characters into slots, and also the way with one slot for each
     * character.
     */
    static List<ScoredPath<Slot>> split(List<Unigram> typed) {
        List<List<ScoredPath<Slot>>> waysTo = new ArrayList<>();
        waysTo.add(List.of(ScoredPath.none()));
        ScoredPath<Slot> letterByLetter = ScoredPath.none();
        for (int end = 1; end <= typed.size(); end++) {
            Unigram last = typed.get(end - 1);
            Slot single = new Slot(StackedToken.of(last), last.spellings());
            int cost = PinyinReadings.isSyllable(last.text()) ? UNFINISHED_COST : LETTER_COST;
            letterByLetter = letterByLetter.then(single, cost);
            List<ScoredPath<Slot>> ways = new ArrayList<>();
            extend(waysTo.get(end - 1), single, cost, ways);
            String letters = last.text();
            for (int start = end - 2;
                    start >= Math.max(0, end - MAX_SYLLABLE_LENGTH)
                            && typed.get(start + 1).joined();
                    start--) {
                letters = typed.get(start).text() + letters;
                StackedToken token =
                        new StackedToken(letters, typed.get(start).start(), last.end(), StackedToken.SOUND);
                extendByGroup(waysTo.get(start), token, end == typed.size(), ways);
            }
            waysTo.add(ScoredPath.cheapest(ways, WAYS_KEPT));
        }
        List<ScoredPath<Slot>> best = new ArrayList<>(waysTo.getLast());
        if (best.stream().noneMatch(way -> way.toList().size() == typed.size())) {
            best.add(letterByLetter);
        }
        return best;
    }

    private static void extendByGroup(
            List<ScoredPath<Slot>> before, StackedToken letters, boolean endsText, List<ScoredPath<Slot>> ways) {
        String term = letters.term();
        if (PinyinReadings.isSyllable(term)) {
            extend(before, new Slot(letters, List.of(term)), SYLLABLE_COST, ways);
        } else if (DOUBLE_INITIALS.contains(term)) {
            extend(before, new Slot(letters, List.of(term)), DOUBLE_INITIAL_COST, ways);
        } else if (endsText) {
            List<String> completions = PinyinReadings.syllablesStartingWith(term);
            if (!completions.isEmpty()) {
                extend(before, new Slot(letters, completions), UNFINISHED_COST, ways);
            }
        }
    }

    private static void extend(List<ScoredPath<Slot>> before, Slot slot, int cost, List<ScoredPath<Slot>> ways) {
        before.forEach(way -> ways.add(way.then(slot, cost)));
    }
}
