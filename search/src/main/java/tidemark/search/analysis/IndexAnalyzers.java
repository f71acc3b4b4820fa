package tidemark.search.analysis;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopwordAnalyzerBase;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.core.KeywordTokenizer;
import org.apache.lucene.analysis.core.SimpleAnalyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import tidemark.core.error.ErrorType;
import tidemark.core.json.Json;
import tidemark.core.json.JsonCursor;

/**
 * The analyzers and normalizers that one index can refer to. Built-in ones are created on first use. This class is
 * thread-safe and needs no closing, because threads hold an analyzer's buffers only weakly.
 *
 * <p>The token stream of a custom or {@code pattern} analyzer throws a {@code TidemarkException} from {@code reset} or
 * {@code incrementToken} if a text is too expensive to analyze. The stream can be closed and reused afterwards.
 */
public final class IndexAnalyzers {
    /** The name of the index's default analyzer, which is {@code standard} unless the index defines one. */
    public static final String DEFAULT = "default";

    /** The positions left empty between the values of an array, so that no phrase matches across them. */
    public static final int POSITION_GAP = 100;

    /** Folding and shingling leave a text of this length far shorter than Lucene's longest term. */
    public static final int SHORT_TEXT = 2000;

    private static final String DEFAULT_SEARCH = "default_search";
    private static final String CUSTOM = "custom";

    private final AnalysisComponents components;
    private final ComponentRegistry<Function<AnalyzerUse, Analyzer>> analyzers;
    private final ComponentRegistry<Analyzer> normalizers;

    private IndexAnalyzers(JsonCursor analysis, AnalysisLimits limits) {
        analysis.allowing("analyzer", "normalizer", "tokenizer", "filter", "char_filter");
        components = new AnalysisComponents(analysis, limits);
        Map<String, Function<ComponentSettings, Function<AnalyzerUse, Analyzer>>> types =
                new HashMap<>(BuiltInAnalyzers.TYPES);
        types.put(CUSTOM, this::custom);
        types.put(DEFAULT, options -> builtIn("standard", options));
        analyzers = new ComponentRegistry<>("analyzer", types, analysis, options -> options.string("type", CUSTOM));
        normalizers = new ComponentRegistry<>(
                "normalizer",
                Map.of(
                        CUSTOM,
                        options -> new ChainAnalyzer(components.normalizer(options)),
                        "lowercase",
                        options -> lowercase()),
                analysis,
                options -> options.string("type", CUSTOM));
    }

    /**
     * Builds the analyzers that the {@code index.analysis} settings define, or throws if the settings are invalid.
     *
     * @param analysis the settings, in which numbers and booleans may be strings; a missing node if there are none
     */
    public static IndexAnalyzers of(JsonNode analysis, AnalysisLimits limits) {
        JsonNode tree = analysis.isMissingNode() ? Json.object() : analysis;
        return new IndexAnalyzers(JsonCursor.of(tree, "analysis", ErrorType.ILLEGAL_ARGUMENT), limits);
    }

    public boolean hasAnalyzer(String name) {
        return analyzers.has(name);
    }

    public boolean hasNormalizer(String name) {
        return normalizers.has(name);
    }

    /** Returns the named analyzer for the given use, or throws if the name is unknown. */
    public Analyzer analyzer(String name, AnalyzerUse use) {
        return analyzers.named(name).apply(use);
    }

    /** Returns the name of the search analyzer for fields that specify no analyzer. */
    public String defaultSearchName() {
        return analyzers.has(DEFAULT_SEARCH) ? DEFAULT_SEARCH : DEFAULT;
    }

    /**
     * Returns the named normalizer: an analyzer that emits one term from both {@code tokenStream} and
     * {@code normalize}.
     */
    public Analyzer normalizer(String name) {
        return normalizers.named(name);
    }

    /** Returns the position increment gap between a field's values. Lucene's own analyzers would leave no gap. */
    public static int positionGap(Analyzer analyzer) {
        return analyzer instanceof ChainAnalyzer ? analyzer.getPositionIncrementGap("") : POSITION_GAP;
    }

    /** Whether the analyzer is one of Lucene's that never make more tokens than the text has characters. */
    public static boolean onlySplits(Analyzer analyzer) {
        return analyzer instanceof StopwordAnalyzerBase
                || analyzer instanceof SimpleAnalyzer
                || analyzer instanceof WhitespaceAnalyzer
                || analyzer instanceof KeywordAnalyzer;
    }

    /**
     * Returns the length up to which no text can make the analyzer fail or emit a token that is too long for Lucene.
     */
    public static int safeLength(Analyzer analyzer) {
        return switch (analyzer) {
            case ChainAnalyzer custom -> custom.chain().canFailOnShortText() ? 0 : SHORT_TEXT;
            case KeywordAnalyzer whole -> SHORT_TEXT;
            case StandardAnalyzer standard when standard.getMaxTokenLength() > SHORT_TEXT -> SHORT_TEXT;
            // The other built-in analyzers split long words and have no limit that a text could exceed.
            default -> Integer.MAX_VALUE;
        };
    }

    /** Whether the analyzer runs a Java regular expression, whose depth of recursion grows with the text. */
    public static boolean runsRegex(Analyzer analyzer) {
        return analyzer instanceof ChainAnalyzer custom && custom.chain().runsRegex();
    }

    AnalysisComponents components() {
        return components;
    }

    private Function<AnalyzerUse, Analyzer> custom(ComponentSettings options) {
        Analyzer analyzer = new ChainAnalyzer(
                components.analyzer(options),
                options.integer("position_increment_gap", POSITION_GAP, 0, 1_000_000),
                options.integer("offset_gap", 1, 0, 1000));
        return use -> analyzer;
    }

    private static Function<AnalyzerUse, Analyzer> builtIn(String type, ComponentSettings options) {
        return options.choose("type", type, BuiltInAnalyzers.TYPES).apply(options);
    }

    private static Analyzer lowercase() {
        NamedComponent<TokenFilterFactory> filter =
                new NamedComponent<>("lowercase", TokenFilterFactory.normalizing(LowerCaseFilter::new));
        return new ChainAnalyzer(
                new AnalysisChain(List.of(), new NamedComponent<>("keyword", KeywordTokenizer::new), List.of(filter)));
    }
}
