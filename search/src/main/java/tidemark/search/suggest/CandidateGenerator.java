package tidemark.search.suggest;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.SuggestMode;
import org.apache.lucene.search.spell.SuggestWord;
import tidemark.core.json.JsonCursor;
import tidemark.search.analysis.AnalyzerUse;

/**
 * One {@code direct_generator} of the phrase suggester, which finds the terms that might replace a word.
 *
 * @param preFilter the analyzer that each word passes through first, as for a field of reversed words
 * @param postFilter the analyzer that each term found passes through
 */
record CandidateGenerator(
        String field, int size, SpellCheckerOptions spelling, Optional<String> preFilter, Optional<String> postFilter) {
    private static final int MAX_SIZE = 100;

    static CandidateGenerator parse(JsonCursor options) {
        return new CandidateGenerator(
                options.required("field").string(),
                SuggestRequest.between(options, "size", 5, 1, MAX_SIZE),
                new SpellCheckerOptions(options, "field", "size", "pre_filter", "post_filter"),
                options.optional("pre_filter").map(JsonCursor::string),
                options.optional("post_filter").map(JsonCursor::string));
    }

    /** Returns the possible replacements of a word, each with its similarity to the word. */
    Map<String, Double> candidates(String word, SuggestContext context) throws IOException {
        IndexReader reader = context.dictionary();
        String name = context.termsField(field, "phrase").name();
        Term term = new Term(name, Iterables.getFirst(filtered(word, preFilter, context), word));
        DirectSpellChecker checker = spelling.newChecker();
        int holders = spelling.mode() == SuggestMode.SUGGEST_ALWAYS ? 0 : reader.docFreq(term);
        if (holders > 0) {
            // A word that the index has is replaced only by a much more common one: twice as common at five documents.
            double excess = Math.max(1, holders - checker.getThresholdFrequency());
            checker.setThresholdFrequency((float) Math.rint(holders * 2 * Math.log(excess) / Math.log(5) + 1));
        }
        Map<String, Double> found = new LinkedHashMap<>();
        for (SuggestWord similar : checker.suggestSimilar(term, size, reader, spelling.mode())) {
            filtered(similar.string, postFilter, context)
                    .forEach(candidate -> found.putIfAbsent(candidate, (double) similar.score));
        }
        return found;
    }

    private List<String> filtered(String word, Optional<String> analyzer, SuggestContext context) throws IOException {
        return analyzer.isEmpty()
                ? List.of(word)
                : Lists.transform(
                        SuggestToken.of(
                                word, context.schema().analyzers().analyzer(analyzer.get(), AnalyzerUse.SEARCH), field),
                        token -> token.span().text());
    }
}
