package tidemark.search.suggest;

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
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tokenattributes.OffsetAttribute;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.spell.DirectSpellChecker;
import org.apache.lucene.search.spell.JaroWinklerDistance;
import org.apache.lucene.search.spell.LevenshteinDistance;
import org.apache.lucene.search.spell.LuceneLevenshteinDistance;
import org.apache.lucene.search.spell.NGramDistance;
import org.apache.lucene.search.spell.StringDistance;
import org.apache.lucene.search.spell.SuggestMode;
import org.apache.lucene.search.spell.SuggestWordFrequencyComparator;
import org.apache.lucene.search.spell.SuggestWordQueue;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.SearchField;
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

    private enum Sort {
        SCORE,
        FREQUENCY
    }

    private enum Mode {
        MISSING,
        POPULAR,
        ALWAYS
    }

    private enum Distance {
        INTERNAL,
        DAMERAU_LEVENSHTEIN,
        LEVENSHTEIN,
        JARO_WINKLER,
        NGRAM
    }

    private final String text;
    private final String field;
    private final Optional<String> analyzer;
    private final int size;
    private final int shardSize;
    private final Sort sort;
    private final Mode mode;
    /**
     * The checker can be shared between threads: it is not changed after construction and keeps no state between calls.
     */
    private final DirectSpellChecker checker = new DirectSpellChecker();

    TermSuggester(String text, JsonCursor options) {
        options.allowing(
                "field",
                "analyzer",
                "size",
                "shard_size",
                "sort",
                "suggest_mode",
                "accuracy",
                "string_distance",
                "max_edits",
                "max_inspections",
                "max_term_freq",
                "prefix_length",
                "min_word_length",
                "min_doc_freq");
        this.text = text;
        field = options.required("field").string();
        analyzer = options.optional("analyzer").map(JsonCursor::string);
        size = SuggestRequest.between(options, "size", 5, 1, SuggestRequest.MAX_OPTIONS);
        shardSize = SuggestRequest.between(options, "shard_size", Math.max(size, 5), 1, SuggestRequest.MAX_OPTIONS);
        sort = options.optional("sort").map(value -> value.oneOf(Sort.class)).orElse(Sort.SCORE);
        mode = options.optional("suggest_mode")
                .map(value -> value.oneOf(Mode.class))
                .orElse(Mode.MISSING);
        checker.setLowerCaseTerms(false);
        checker.setComparator(
                sort == Sort.SCORE ? SuggestWordQueue.DEFAULT_COMPARATOR : new SuggestWordFrequencyComparator());
        checker.setMaxEdits(SuggestRequest.between(options, "max_edits", 2, 1, 2));
        checker.setMaxInspections(SuggestRequest.between(options, "max_inspections", 5, 1, 1000));
        checker.setMinPrefix(SuggestRequest.between(options, "prefix_length", 1, 0, Integer.MAX_VALUE));
        checker.setMinQueryLength(SuggestRequest.between(options, "min_word_length", 4, 1, Integer.MAX_VALUE));
        checker.setMaxQueryFrequency(frequency(options, "max_term_freq", 0.01f));
        checker.setThresholdFrequency(frequency(options, "min_doc_freq", 0));
        checker.setAccuracy(options.floatValue("accuracy", 0.5f));
        if (checker.getAccuracy() < 0 || checker.getAccuracy() > 1) {
            throw options.error("[accuracy] must be between 0 and 1");
        }
        options.optional("string_distance")
                .ifPresent(name -> checker.setDistance(distance(name.oneOf(Distance.class))));
    }

    @Override
    public String type() {
        return "term";
    }

    @Override
    public List<SuggestionEntry> suggest(SuggestContext context) throws IOException {
        SearchField target = context.field(field);
        if (!(target instanceof TermsField terms)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("the [term] suggester needs a text or keyword field, but ["
                    + field + "] is of type [" + target.typeName() + "]");
        }
        IndexReader reader = context.searcher().getIndexReader();
        SuggestMode luceneMode = switch (mode) {
            case MISSING -> SuggestMode.SUGGEST_WHEN_NOT_IN_INDEX;
            case POPULAR -> SuggestMode.SUGGEST_MORE_POPULAR;
            case ALWAYS -> SuggestMode.SUGGEST_ALWAYS;
        };
        List<SuggestionEntry> entries = new ArrayList<>();
        for (SuggestionEntry.TextSpan word : words(context.schema(), terms)) {
            Term term = new Term(terms.name(), word.text());
            List<Correction> corrections = Stream.of(checker.suggestSimilar(term, shardSize, reader, luceneMode))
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
        if (mode == Mode.MISSING && ofShards.stream().anyMatch(SuggestionEntry::known)) {
            return List.of();
        }
        Map<String, Correction> byText = new HashMap<>();
        SuggestionEntry.options(ofShards, Correction.class)
                .forEach(correction -> byText.merge(
                        correction.text(),
                        correction,
                        (one, other) -> new Correction(one.text(), one.score(), one.frequency() + other.frequency())));
        Comparator<Correction> order =
                sort == Sort.SCORE ? BY_SCORE.thenComparing(BY_FREQUENCY) : BY_FREQUENCY.thenComparing(BY_SCORE);
        return byText.values().stream()
                .sorted(order.thenComparing(Correction::text))
                .limit(size)
                .toList();
    }

    private Set<SuggestionEntry.TextSpan> words(IndexSchema schema, TermsField terms) throws IOException {
        Analyzer reading = analyzer.map(named -> schema.analyzers().analyzer(named, AnalyzerUse.SEARCH))
                .orElseGet(terms::searchAnalyzer);
        Set<SuggestionEntry.TextSpan> words = new LinkedHashSet<>();
        try (TokenStream tokens = reading.tokenStream(terms.name(), text)) {
            CharTermAttribute term = tokens.addAttribute(CharTermAttribute.class);
            OffsetAttribute offsets = tokens.addAttribute(OffsetAttribute.class);
            tokens.reset();
            while (tokens.incrementToken()) {
                if (words.size() == IndexSearcher.getMaxClauseCount()) {
                    throw ErrorType.ILLEGAL_ARGUMENT.exception(
                            "the text of a suggestion may have at most " + words.size() + " words");
                }
                words.add(new SuggestionEntry.TextSpan(
                        term.toString(), offsets.startOffset(), offsets.endOffset() - offsets.startOffset()));
            }
            tokens.end();
        }
        return words;
    }

    /** Reads a frequency option, which is a fraction of the documents if it is below 1 and otherwise a count. */
    private static float frequency(JsonCursor options, String key, float fallback) {
        float value = options.floatValue(key, fallback);
        if (value < 0 || (value > 1 && value != (int) value)) {
            throw options.error("[" + key + "] must be a fraction below 1 or a whole number, but was [" + value + "]");
        }
        return value;
    }

    private static StringDistance distance(Distance name) {
        return switch (name) {
            case INTERNAL -> DirectSpellChecker.INTERNAL_LEVENSHTEIN;
            case DAMERAU_LEVENSHTEIN -> new LuceneLevenshteinDistance();
            case LEVENSHTEIN -> new LevenshteinDistance();
            case JARO_WINKLER -> new JaroWinklerDistance();
            case NGRAM -> new NGramDistance();
        };
    }
}
