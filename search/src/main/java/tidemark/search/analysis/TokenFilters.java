package tidemark.search.analysis;

import static java.util.Map.entry;
import static tidemark.search.analysis.TokenFilterFactory.multiplying;
import static tidemark.search.analysis.TokenFilterFactory.normalizing;
import static tidemark.search.analysis.TokenFilterFactory.plain;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.cjk.CJKBigramFilter;
import org.apache.lucene.analysis.cjk.CJKWidthFilter;
import org.apache.lucene.analysis.core.DecimalDigitFilter;
import org.apache.lucene.analysis.core.FlattenGraphFilter;
import org.apache.lucene.analysis.core.UpperCaseFilter;
import org.apache.lucene.analysis.el.GreekLowerCaseFilter;
import org.apache.lucene.analysis.en.KStemFilter;
import org.apache.lucene.analysis.en.PorterStemFilter;
import org.apache.lucene.analysis.ga.IrishLowerCaseFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.miscellaneous.FingerprintFilter;
import org.apache.lucene.analysis.miscellaneous.KeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.KeywordRepeatFilter;
import org.apache.lucene.analysis.miscellaneous.LengthFilter;
import org.apache.lucene.analysis.miscellaneous.RemoveDuplicatesTokenFilter;
import org.apache.lucene.analysis.miscellaneous.SetKeywordMarkerFilter;
import org.apache.lucene.analysis.miscellaneous.TrimFilter;
import org.apache.lucene.analysis.miscellaneous.TruncateTokenFilter;
import org.apache.lucene.analysis.reverse.ReverseStringFilter;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.analysis.tr.TurkishLowerCaseFilter;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.suggest.analyzing.SuggestStopFilter;
import tidemark.core.json.JsonCursor;
import tidemark.core.regex.BoundedPattern;

/** The table of token filters. */
final class TokenFilters {
    private static final Map<String, UnaryOperator<TokenStream>> LOWERCASE = Map.of(
            "", LowerCaseFilter::new,
            "greek", GreekLowerCaseFilter::new,
            "irish", IrishLowerCaseFilter::new,
            "turkish", TurkishLowerCaseFilter::new);
    private static final Map<String, Integer> SCRIPTS = Map.of(
            "han", CJKBigramFilter.HAN,
            "hiragana", CJKBigramFilter.HIRAGANA,
            "katakana", CJKBigramFilter.KATAKANA,
            "hangul", CJKBigramFilter.HANGUL);

    private TokenFilters() {}

    static Map<String, Function<ComponentSettings, TokenFilterFactory>> types(AnalysisLimits limits) {
        return Map.ofEntries(
                entry("lowercase", TokenFilters::lowercase),
                entry("uppercase", options -> normalizing(UpperCaseFilter::new)),
                entry("asciifolding", TokenFilters::asciiFolding),
                entry("decimal_digit", options -> normalizing(DecimalDigitFilter::new)),
                entry("stop", TokenFilters::stop),
                entry("trim", options -> normalizing(TrimFilter::new)),
                entry("truncate", TokenFilters::truncate),
                entry("length", TokenFilters::length),
                entry("unique", TokenFilters::unique),
                entry("remove_duplicates", options -> plain(RemoveDuplicatesTokenFilter::new)),
                entry("reverse", options -> plain(ReverseStringFilter::new)),
                entry("shingle", options -> NGramFactories.shingleFilter(options, limits)),
                entry("ngram", options -> NGramFactories.ngramFilter(options, limits)),
                entry("edge_ngram", NGramFactories::edgeNgramFilter),
                entry("stemmer", options -> stemmer(options, "porter", StemmersAndStopWords.STEMMERS)),
                entry("snowball", options -> stemmer(options, "english", StemmersAndStopWords.SNOWBALL_STEMMERS)),
                entry("porter_stem", options -> plain(PorterStemFilter::new)),
                entry("kstem", options -> plain(KStemFilter::new)),
                entry("keyword_marker", TokenFilters::keywordMarker),
                entry("keyword_repeat", options -> multiplying(KeywordRepeatFilter::new)),
                entry("synonym", SynonymFilters::flat),
                entry("synonym_graph", SynonymFilters::graph),
                entry("flatten_graph", options -> plain(FlattenGraphFilter::new)),
                entry("word_delimiter", WordDelimiterFilters::flat),
                entry("word_delimiter_graph", WordDelimiterFilters::graph),
                entry("pattern_replace", TokenFilters::patternReplace),
                entry("fingerprint", TokenFilters::fingerprint),
                entry("cjk_width", options -> normalizing(CJKWidthFilter::new)),
                entry("cjk_bigram", TokenFilters::cjkBigram));
    }

    static TokenFilterFactory fingerprint(ComponentSettings options) {
        int longest = options.integer("max_output_size", 255, 1, IndexWriter.MAX_TERM_LENGTH);
        char separator = options.character("separator", ' ');
        return plain(tokens -> new FingerprintFilter(tokens, longest, separator));
    }

    private static TokenFilterFactory lowercase(ComponentSettings options) {
        return normalizing(options.choose("language", options.string("language", ""), LOWERCASE));
    }

    private static TokenFilterFactory asciiFolding(ComponentSettings options) {
        boolean original = options.bool("preserve_original", false);
        return new TokenFilterFactory(
                tokens -> new ASCIIFoldingFilter(tokens, original), ASCIIFoldingFilter::new, original, null);
    }

    private static TokenFilterFactory stop(ComponentSettings options) {
        CharArraySet words = StemmersAndStopWords.stopWords(options, "_english_", options.bool("ignore_case", false));
        return options.bool("remove_trailing", true)
                ? plain(tokens -> new StopFilter(tokens, words))
                : plain(tokens -> new SuggestStopFilter(tokens, words));
    }

    private static TokenFilterFactory truncate(ComponentSettings options) {
        int length = options.integer("length", 10, 1, Integer.MAX_VALUE);
        return plain(tokens -> TruncateTokenFilter.truncateAfterCodePoints(tokens, length));
    }

    private static TokenFilterFactory length(ComponentSettings options) {
        int min = options.integer("min", 0, 0, Integer.MAX_VALUE);
        int max = options.integer("max", Integer.MAX_VALUE, min, Integer.MAX_VALUE);
        return plain(tokens -> new LengthFilter(tokens, min, max));
    }

    private static TokenFilterFactory unique(ComponentSettings options) {
        return options.bool("only_on_same_position", false)
                ? plain(RemoveDuplicatesTokenFilter::new)
                : plain(UniqueFilter::new);
    }

    private static TokenFilterFactory stemmer(
            ComponentSettings options, String fallback, Map<String, UnaryOperator<TokenStream>> stemmers) {
        String language = options.string("language", options.string("name", fallback));
        return plain(options.choose("language", language.toLowerCase(Locale.ROOT), stemmers));
    }

    private static TokenFilterFactory keywordMarker(ComponentSettings options) {
        boolean ignoreCase = options.bool("ignore_case", false);
        Optional<JsonCursor> expression = options.optional("keywords_pattern");
        if (expression.isPresent() == options.optional("keywords").isPresent()) {
            throw options.error("exactly one of [keywords] and [keywords_pattern] is required");
        }
        if (expression.isEmpty()) {
            CharArraySet words = new CharArraySet(options.list("keywords"), ignoreCase);
            return plain(tokens -> new SetKeywordMarkerFilter(tokens, words));
        }
        BoundedPattern keywords = PatternOptions.pattern(expression.get().string(), options);
        return plain(tokens -> new KeywordMarkerFilter(tokens) {
            private final CharTermAttribute term = addAttribute(CharTermAttribute.class);

            @Override
            protected boolean isKeyword() {
                return keywords.matchesWhole(term.toString());
            }
        });
    }

    private static TokenFilterFactory patternReplace(ComponentSettings options) {
        BoundedPattern pattern =
                PatternOptions.pattern(options.required("pattern").string(), options);
        String replacement = PatternOptions.replacement(pattern, options);
        boolean all = options.bool("all", true);
        return normalizing(tokens -> new RegexReplaceFilter(tokens, pattern, replacement, all));
    }

    private static TokenFilterFactory cjkBigram(ComponentSettings options) {
        int ignored = options.list("ignored_scripts").stream()
                .mapToInt(script -> options.choose("script", script, SCRIPTS))
                .reduce(0, (some, others) -> some | others);
        boolean unigrams = options.bool("output_unigrams", false);
        return new TokenFilterFactory(tokens -> new CJKBigramFilter(tokens, ~ignored, unigrams), null, unigrams, null);
    }
}
