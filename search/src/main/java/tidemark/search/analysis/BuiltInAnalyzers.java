package tidemark.search.analysis;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.CharArraySet;
import org.apache.lucene.analysis.LowerCaseFilter;
import org.apache.lucene.analysis.StopFilter;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.cjk.CJKAnalyzer;
import org.apache.lucene.analysis.cn.smart.SmartChineseAnalyzer;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.core.SimpleAnalyzer;
import org.apache.lucene.analysis.core.StopAnalyzer;
import org.apache.lucene.analysis.core.WhitespaceAnalyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.analysis.en.EnglishPossessiveFilter;
import org.apache.lucene.analysis.miscellaneous.ASCIIFoldingFilter;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.tr.TurkishLowerCaseFilter;
import tidemark.core.regex.BoundedPattern;
import tidemark.search.analysis.chinese.Chinese;
import tidemark.search.analysis.chinese.Pinyin;

/** The table of analyzer types other than {@code custom}. */
final class BuiltInAnalyzers {
    static final Map<String, Function<Options, Function<AnalyzerUse, Analyzer>>> TYPES = Map.ofEntries(
            entry("standard", forEveryUse(BuiltInAnalyzers::standard)),
            entry("simple", forEveryUse(options -> new SimpleAnalyzer())),
            entry("keyword", forEveryUse(options -> new KeywordAnalyzer())),
            entry("whitespace", forEveryUse(options -> new WhitespaceAnalyzer())),
            entry("stop", forEveryUse(options -> new StopAnalyzer(stopWords(options, "_english_")))),
            entry("pattern", forEveryUse(BuiltInAnalyzers::pattern)),
            entry("english", forEveryUse(BuiltInAnalyzers::english)),
            entry("snowball", forEveryUse(BuiltInAnalyzers::snowball)),
            entry("fingerprint", forEveryUse(BuiltInAnalyzers::fingerprint)),
            entry("cjk", forEveryUse(options -> new CJKAnalyzer(stopWords(options, "_cjk_")))),
            entry("smartcn", forEveryUse(options -> new SmartChineseAnalyzer())),
            entry("chinese", BuiltInAnalyzers::chinese),
            entry("ik_max_word", BuiltInAnalyzers::chinese),
            entry("ik_smart", BuiltInAnalyzers::chinese),
            entry("pinyin", BuiltInAnalyzers::pinyin));

    private BuiltInAnalyzers() {}

    private static Function<Options, Function<AnalyzerUse, Analyzer>> forEveryUse(Function<Options, Analyzer> type) {
        return options -> {
            Analyzer analyzer = type.apply(options);
            return use -> analyzer;
        };
    }

    private static Function<AnalyzerUse, Analyzer> chinese(Options options) {
        options.refuseAll();
        Analyzer indexing = Chinese.indexing();
        Analyzer searching = Chinese.searching();
        return use -> use == AnalyzerUse.INDEX ? indexing : searching;
    }

    private static Function<AnalyzerUse, Analyzer> pinyin(Options options) {
        options.refuseAll();
        Analyzer indexing = Pinyin.indexing();
        Analyzer searching = Pinyin.searching();
        Analyzer completionIndexing = Pinyin.completionIndexing();
        Analyzer completionSearching = Pinyin.completionSearching();
        return use -> switch (use) {
            case INDEX -> indexing;
            case SEARCH -> searching;
            case COMPLETION_INDEX -> completionIndexing;
            case COMPLETION_SEARCH -> completionSearching;
        };
    }

    private static Analyzer standard(Options options) {
        StandardAnalyzer analyzer = new StandardAnalyzer(stopWords(options, "_none_"));
        analyzer.setMaxTokenLength(Tokenizers.longestToken(options));
        return analyzer;
    }

    private static Analyzer english(Options options) {
        CharArraySet unstemmed = new CharArraySet(options.list("stem_exclusion"), false);
        return new EnglishAnalyzer(stopWords(options, "_english_"), unstemmed);
    }

    private static Analyzer pattern(Options options) {
        BoundedPattern pattern = PatternOptions.pattern(options.string("pattern", Tokenizers.NON_WORD), options);
        return chain(
                () -> new RegexTokenizer(pattern, RegexTokenizer.BETWEEN),
                FilterFactory.normalizing(options.bool("lowercase", true) ? LowerCaseFilter::new : tokens -> tokens),
                stopFilter(options, "_none_"));
    }

    private static Analyzer snowball(Options options) {
        String language =
                options.string("language", options.string("name", "english")).toLowerCase(Locale.ROOT);
        return chain(
                StandardTokenizer::new,
                FilterFactory.plain(language.equals("english") ? EnglishPossessiveFilter::new : tokens -> tokens),
                FilterFactory.normalizing(
                        language.equals("turkish") ? TurkishLowerCaseFilter::new : LowerCaseFilter::new),
                stopFilter(options, Languages.stopListOf(language)),
                FilterFactory.plain(options.choose("language", language, Languages.SNOWBALL_STEMMERS)));
    }

    private static Analyzer fingerprint(Options options) {
        return chain(
                StandardTokenizer::new,
                FilterFactory.normalizing(LowerCaseFilter::new),
                FilterFactory.normalizing(ASCIIFoldingFilter::new),
                stopFilter(options, "_none_"),
                TokenFilters.fingerprint(options));
    }

    private static FilterFactory stopFilter(Options options, String defaultList) {
        CharArraySet words = stopWords(options, defaultList);
        return FilterFactory.plain(tokens -> new StopFilter(tokens, words));
    }

    private static CharArraySet stopWords(Options options, String defaultList) {
        return Languages.stopWords(options, defaultList, options.bool("stopwords_case", false));
    }

    private static Analyzer chain(Supplier<Tokenizer> tokenizer, FilterFactory... filters) {
        List<Step<FilterFactory>> steps =
                Stream.of(filters).map(filter -> new Step<>("", filter)).toList();
        return new ChainAnalyzer(new Chain(List.of(), new Step<>("", tokenizer), steps));
    }
}
