package tidemark.search.suggest;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.lucene.analysis.Analyzer;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;
import tidemark.search.analysis.AnalyzerUse;
import tidemark.search.field.TermsField;

/**
 * The {@code phrase} suggester. It corrects a whole text, by weighing how alike each replacement is to the typed word
 * against how often the field has the words in that order.
 */
final class PhraseSuggester implements Suggester {
    private static final int MAX_SIZE = 100;
    private static final int MAX_GENERATORS = 10;
    private static final int MAX_WORDS = 100;
    private static final int MAX_TAG_LENGTH = 1000;

    /** A text whose shingles show which sizes an analyzer makes. */
    private static final String PROBE = "qa qb qc";

    private final String text;
    private final String field;
    private final Optional<String> analyzer;
    private final int size;
    private final int shardSize;
    private final Optional<Integer> gramSize;
    private final float typedLikelihood;
    private final float confidence;
    private final float maxErrors;
    private final int tokenLimit;
    private final String separator;
    private final boolean needsUnigrams;
    private final List<CandidateGenerator> generators;
    private final NGramModel.Smoothing smoothing;
    private final Optional<Tags> tags;
    private final Optional<Collation> collation;

    private record Tags(String pre, String post) {
        static Tags parse(JsonCursor options) {
            return new Tags(
                    shortText(options.allowing("pre_tag", "post_tag").required("pre_tag")),
                    shortText(options.required("post_tag")));
        }
    }

    PhraseSuggester(String text, JsonCursor options) {
        options.allowing(
                "field",
                "analyzer",
                "size",
                "shard_size",
                "gram_size",
                "real_word_error_likelihood",
                "confidence",
                "max_errors",
                "token_limit",
                "separator",
                "force_unigrams",
                "direct_generator",
                "smoothing",
                "highlight",
                "collate");
        this.text = text;
        field = options.required("field").string();
        analyzer = options.optional("analyzer").map(JsonCursor::string);
        size = SuggestRequest.between(options, "size", 5, 1, MAX_SIZE);
        shardSize = SuggestRequest.between(options, "shard_size", Math.max(size, 5), 1, MAX_SIZE);
        gramSize = options.optional("gram_size")
                .map(given -> SuggestRequest.between(options, given.name(), 1, 1, MAX_WORDS));
        typedLikelihood = options.floatValue("real_word_error_likelihood", 0.95f);
        confidence = options.floatValue("confidence", 1);
        maxErrors = options.floatValue("max_errors", 0.5f);
        if (typedLikelihood <= 0 || typedLikelihood > 1 || maxErrors <= 0 || confidence < 0) {
            throw options.error(
                    "[phrase] requires a [real_word_error_likelihood] above 0 and at most 1, [max_errors] above 0, and a [confidence] of at least 0");
        }
        tokenLimit = SuggestRequest.between(options, "token_limit", 10, 1, MAX_WORDS);
        separator =
                options.optional("separator").map(PhraseSuggester::shortText).orElse(" ");
        needsUnigrams = options.bool("force_unigrams", true) && !options.has("direct_generator");
        generators = options
                .optional("direct_generator")
                .orElseGet(
                        () -> JsonCursor.of(Json.object().put("field", field), "direct_generator", ErrorType.PARSING))
                .oneOrMany()
                .stream()
                .map(CandidateGenerator::parse)
                .toList();
        if (generators.size() > MAX_GENERATORS) {
            throw options.error("[phrase] may have at most " + MAX_GENERATORS + " generators");
        }
        smoothing =
                options.optional("smoothing").map(NGramModel.Smoothing::parse).orElse(NGramModel.Smoothing.DEFAULT);
        tags = options.optional("highlight").map(Tags::parse);
        collation = options.optional("collate").map(Collation::parse);
    }

    @Override
    public String type() {
        return "phrase";
    }

    @Override
    public List<SuggestionEntry> suggest(SuggestContext context) throws IOException {
        TermsField terms = context.termsField(field, type());
        Analyzer reading = analyzer.map(named -> context.schema().analyzers().analyzer(named, AnalyzerUse.SEARCH))
                .orElseGet(terms::searchAnalyzer);
        int grams = gramSizeOf(reading, terms);
        List<List<PhraseSearch.Candidate>> places = typedWords(reading, terms);
        NGramModel model = new NGramModel(context.dictionary(), terms.name(), separator, smoothing);
        List<SuggestionOption.Phrase> options = new ArrayList<>();
        if (!model.isEmpty() && !places.isEmpty() && places.size() < tokenLimit) {
            PhraseSearch search = new PhraseSearch(model, grams, context.deadline());
            double cutoff = confidence
                    * search.best(
                                    places.stream()
                                            .map(place -> List.of(place.getFirst()))
                                            .toList(),
                                    0,
                                    1)
                            .getFirst()
                            .score();
            for (List<PhraseSearch.Candidate> place : places) {
                addCorrections(place, context);
            }
            int corrections = Math.max(1, maxErrors >= 1 ? (int) maxErrors : Math.round(maxErrors * places.size()));
            for (PhraseSearch.Reading found : search.best(places, corrections, shardSize)) {
                if (found.score() > cutoff) {
                    option(found, context).ifPresent(options::add);
                }
            }
        }
        SuggestionEntry entry =
                new SuggestionEntry(new SuggestionEntry.TextSpan(text, 0, text.length()), false, options);
        context.memory().charge(entry.heapBytes());
        return List.of(entry);
    }

    @Override
    public List<SuggestionOption.Phrase> merge(List<SuggestionEntry> ofShards) {
        Map<String, SuggestionOption.Phrase> byText = new HashMap<>();
        SuggestionEntry.options(ofShards, SuggestionOption.Phrase.class)
                .forEach(phrase -> byText.merge(
                        phrase.text(),
                        phrase,
                        (one, other) -> new SuggestionOption.Phrase(
                                one.text(),
                                one.highlighted(),
                                Math.max(one.score(), other.score()),
                                Boolean.TRUE.equals(other.collateMatch())
                                        ? other.collateMatch()
                                        : one.collateMatch())));
        return byText.values().stream()
                .sorted(Comparator.comparing(SuggestionOption.Phrase::score, Comparator.reverseOrder())
                        .thenComparing(SuggestionOption.Phrase::text))
                .limit(size)
                .toList();
    }

    /** Returns the option for a reading, or empty if the collate query rules it out. */
    private Optional<SuggestionOption.Phrase> option(PhraseSearch.Reading reading, SuggestContext context)
            throws IOException {
        String corrected = String.join(separator, reading.words());
        boolean finds = collation.isEmpty() || collation.get().matches(corrected, context);
        boolean isMarked = collation.filter(Collation::keepsAll).isPresent();
        return finds || isMarked
                ? Optional.of(new SuggestionOption.Phrase(
                        corrected,
                        tags.map(around -> highlighted(reading.choices(), around))
                                .orElse(null),
                        (float) reading.score(),
                        isMarked ? finds : null))
                : Optional.empty();
    }

    private int gramSizeOf(Analyzer reading, TermsField terms) throws IOException {
        List<SuggestToken> tokens = SuggestToken.of(PROBE, reading, terms.name());
        if (needsUnigrams && !tokens.isEmpty() && tokens.stream().allMatch(SuggestToken::isShingle)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "The default candidate generator for phrase suggest can't operate on field: [" + field
                            + "] since it doesn't emit unigrams");
        }
        // Each word of the probe takes three characters, counting a space.
        return gramSize.orElseGet(() -> tokens.stream()
                .filter(SuggestToken::isShingle)
                .mapToInt(token -> (token.span().length() + 1) / 3)
                .max()
                .orElse(1));
    }

    /** Returns for each place the typed word, and then its synonyms. */
    private List<List<PhraseSearch.Candidate>> typedWords(Analyzer reading, TermsField terms) throws IOException {
        List<List<PhraseSearch.Candidate>> places = new ArrayList<>();
        for (SuggestToken token : SuggestToken.of(text, reading, terms.name())) {
            if (token.isShingle()) {
                continue;
            }
            boolean isSynonym = token.isStacked() && !places.isEmpty();
            if (!isSynonym) {
                places.add(new ArrayList<>());
            }
            places.getLast().add(new PhraseSearch.Candidate(token.span().text(), typedLikelihood, isSynonym));
        }
        return places;
    }

    private void addCorrections(List<PhraseSearch.Candidate> place, SuggestContext context) throws IOException {
        for (CandidateGenerator generator : generators) {
            context.deadline().check();
            generator.candidates(place.getFirst().word(), context).forEach((word, similarity) -> {
                if (place.stream().noneMatch(known -> known.word().equals(word))) {
                    place.add(new PhraseSearch.Candidate(word, similarity, true));
                }
            });
        }
    }

    /** Puts tags around each run of corrected words. */
    private String highlighted(List<PhraseSearch.Candidate> words, Tags around) {
        StringJoiner out = new StringJoiner(separator);
        for (int i = 0; i < words.size(); i++) {
            boolean corrected = words.get(i).isCorrection();
            boolean opens = corrected && (i == 0 || !words.get(i - 1).isCorrection());
            boolean closes =
                    corrected && (i == words.size() - 1 || !words.get(i + 1).isCorrection());
            out.add((opens ? around.pre() : "") + words.get(i).word() + (closes ? around.post() : ""));
        }
        return out.toString();
    }

    private static String shortText(JsonCursor value) {
        if (value.string().length() > MAX_TAG_LENGTH) {
            throw value.error("[" + value.name() + "] may have at most " + MAX_TAG_LENGTH + " characters");
        }
        return value.string();
    }
}
