package tidemark.search.suggest;

import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.SuggestMode;
import tidemark.core.json.JsonCursor;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.TermsField;
import tidemark.search.suggest.SuggestionOption.Correction;

/**
 * The {@code term} suggester. For each word of the text, it suggests terms of a field that are one or two edits away.
 */
final class TermSuggester implements Suggester {
    private static final Comparator<Correction> BY_SCORE =
            Comparator.comparing(Correction::score, Comparator.reverseOrder());
    private static final Comparator<Correction> BY_FREQUENCY =
            Comparator.comparing(Correction::frequency, Comparator.reverseOrder());

    private final String text;
    private final String field;
    private final Optional<String> analyzer;
    private final int size;
    private final int shardSize;
    private final SpellCheckerOptions spelling;

    TermSuggester(String text, JsonCursor options) {
        spelling = new SpellCheckerOptions(options, "field", "analyzer", "size", "shard_size");
        this.text = text;
        field = options.required("field").string();
        analyzer = options.optional("analyzer").map(JsonCursor::string);
        size = SuggestRequest.between(options, "size", 5, 1, SuggestRequest.MAX_OPTIONS);
        shardSize = SuggestRequest.between(options, "shard_size", Math.max(size, 5), 1, SuggestRequest.MAX_OPTIONS);
    }

    @Override
    public String type() {
        return "term";
    }

    @Override
    public List<SuggestionEntry> suggest(SuggestContext context) throws IOException {
        TermsField terms = context.termsField(field, type());
        IndexReader reader = context.dictionary();
        DirectSpellChecker checker = spelling.newChecker();
        List<SuggestionEntry> entries = new ArrayList<>();
        for (SuggestionEntry.TextSpan word : words(context.schema(), terms)) {
            Term term = new Term(terms.name(), word.text());
            List<Correction> corrections = Stream.of(checker.suggestSimilar(term, shardSize, reader, spelling.mode()))
                    .map(similar -> new Correction(similar.string, similar.score, similar.freq))
                    .toList();
            context.memory()
                    .charge(corrections.stream()
                            .mapToLong(Correction::heapBytes)
                            .sum());
            entries.add(new SuggestionEntry(word, reader.docFreq(term) > 0, corrections));
        }
        return entries;
    }

    @Override
    public List<Correction> merge(List<SuggestionEntry> ofShards) {
        // A word that any shard contains is not missing, whatever the other shards suggest.
        if (spelling.mode() == SuggestMode.SUGGEST_WHEN_NOT_IN_INDEX
                && ofShards.stream().anyMatch(SuggestionEntry::known)) {
            return List.of();
        }
        Map<String, Correction> byText = new HashMap<>();
        SuggestionEntry.options(ofShards, Correction.class)
                .forEach(correction -> byText.merge(
                        correction.text(),
                        correction,
                        (one, other) -> new Correction(one.text(), one.score(), one.frequency() + other.frequency())));
        Comparator<Correction> order =
                spelling.sortsByScore() ? BY_SCORE.thenComparing(BY_FREQUENCY) : BY_FREQUENCY.thenComparing(BY_SCORE);
        return byText.values().stream()
                .sorted(order.thenComparing(Correction::text))
                .limit(size)
                .toList();
    }

    private Set<SuggestionEntry.TextSpan> words(IndexSchema schema, TermsField terms) throws IOException {
        Analyzer reading = analyzer.map(named -> schema.analyzers().analyzer(named, AnalyzerUse.SEARCH))
                .orElseGet(terms::searchAnalyzer);
        return new LinkedHashSet<>(Lists.transform(SuggestToken.of(text, reading, terms.name()), SuggestToken::span));
    }
}
