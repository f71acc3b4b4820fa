package tidemark.search.analysis.chinese;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.Query;

/**
 * Creates the variants of the {@code pinyin} analyzer. A text field indexes each character with its readings and their
 * initials, and Latin letters one by one, so that "gmcbd" finds 国贸CBD. A completion field indexes whole spellings of
 * the input instead.
 */
public final class PinyinAnalyzers {
    /** The maximum number of full spellings, and of spellings in initials, for one completion input. */
    private static final int SPELLINGS_KEPT = 16;

    private PinyinAnalyzers() {}

    public static Analyzer indexing() {
        return new StackedTokenAnalyzer(
                text -> Iterators.transform(UnigramIterator.characters(text), PinyinAnalyzers::stack));
    }

    /**
     * Returns the search analyzer. It emits the likeliest syllables of the input, which suits phrases; {@code match}
     * uses {@link MatchQueryProvider} instead.
     */
    public static Analyzer searching() {
        return new SearchAnalyzer();
    }

    public static Analyzer completionIndexing() {
        return new StackedTokenAnalyzer(text -> spellings(text, unigrams -> true));
    }

    /**
     * Returns the analyzer for completion prefixes. It always keeps the prefix as typed. If Han characters are mixed
     * with letters, as in 珠江dj, it also emits their pinyin spellings.
     */
    public static Analyzer completionSearching() {
        CharMatcher letter = CharMatcher.inRange('a', 'z');
        return new StackedTokenAnalyzer(text -> spellings(
                text, unigrams -> unigrams.stream().anyMatch(unigram -> letter.matchesAllOf(unigram.text()))));
    }

    private static List<StackedToken> stack(Unigram unigram) {
        Set<String> sounds = new LinkedHashSet<>(unigram.readings());
        for (String reading : unigram.readings()) {
            sounds.add(reading.substring(0, 1));
            SyllableSplitter.DOUBLE_INITIALS.stream()
                    .filter(reading::startsWith)
                    .forEach(sounds::add);
        }
        List<StackedToken> tokens = new ArrayList<>();
        tokens.add(StackedToken.of(unigram));
        sounds.forEach(
                sound -> tokens.add(new StackedToken(sound, unigram.start(), unigram.end(), StackedToken.SOUND)));
        return tokens;
    }

    private static Iterator<List<StackedToken>> spellings(String text, Predicate<List<Unigram>> spellOut) {
        List<Unigram> unigrams = Lists.newArrayList(UnigramIterator.characters(text));
        Set<String> forms = new LinkedHashSet<>(cheapestForms(unigrams, unigram -> List.of(unigram.text())));
        if (spellOut.test(unigrams)) {
            forms.addAll(cheapestForms(unigrams, Unigram::spellings));
            forms.addAll(cheapestForms(unigrams, Unigram::initials));
        }
        forms.remove("");
        return Iterators.singletonIterator(forms.stream()
                .map(form -> new StackedToken(form, 0, text.length(), StackedToken.SOUND))
                .toList());
    }

    private static List<String> cheapestForms(List<Unigram> unigrams, Function<Unigram, List<String>> likeliestFirst) {
        List<ScoredPath<String>> forms = List.of(ScoredPath.none());
        for (Unigram unigram : unigrams) {
            List<String> options = likeliestFirst.apply(unigram);
            List<ScoredPath<String>> longer = new ArrayList<>();
            for (int rank = 0; rank < options.size(); rank++) {
                for (ScoredPath<String> form : forms) {
                    longer.add(form.then(options.get(rank), rank));
                }
            }
            forms = ScoredPath.cheapest(longer, SPELLINGS_KEPT);
        }
        return forms.stream().map(form -> String.join("", form.toList())).toList();
    }

    private static final class SearchAnalyzer extends StackedTokenAnalyzer implements MatchQueryProvider {
        SearchAnalyzer() {
            super(SearchAnalyzer::likeliestSyllables);
        }

        @Override
        public Optional<Query> match(String field, String text, IntUnaryOperator required, Function<Term, Query> word) {
            List<List<Unigram>> runs = UnigramIterator.characters(text).runs();
            return runs.isEmpty() ? Optional.empty() : Optional.of(PinyinQueryBuilder.of(field, runs, required));
        }

        private static Iterator<List<StackedToken>> likeliestSyllables(String text) {
            List<Unigram> typed = UnigramIterator.characters(text).runs().stream()
                    .flatMap(List::stream)
                    .toList();
            return Iterators.transform(
                    SyllableSplitter.split(typed).getFirst().toList().iterator(), slot -> List.of(slot.typed()));
        }
    }
}
