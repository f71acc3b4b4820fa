package tidemark.search.analysis;

import java.io.Reader;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;

/** An analyzer that runs an {@link AnalysisChain}, and fails if any step's output grows too large for the input. */
final class ChainAnalyzer extends Analyzer {
    private final AnalysisChain chain;
    private final int positionGap;
    private final int offsetGap;

    ChainAnalyzer(AnalysisChain chain) {
        this(chain, IndexAnalyzers.POSITION_GAP, 1);
    }

    ChainAnalyzer(AnalysisChain chain, int positionGap, int offsetGap) {
        this.chain = chain;
        this.positionGap = positionGap;
        this.offsetGap = offsetGap;
    }

    AnalysisChain chain() {
        return chain;
    }

    /**
     * Whether {@code _analyze} may show the steps. It is false for built-in analyzers that are implemented as chains.
     */
    boolean hasNamedSteps() {
        return !chain.tokenizer().name().isEmpty();
    }

    ChainAnalyzer withFirstFilters(int count) {
        return new ChainAnalyzer(chain.withFilters(chain.filters().subList(0, count)), positionGap, offsetGap);
    }

    /** Applies the first {@code filterCount} character filters to a text. */
    Reader filterCharacters(Reader text, int filterCount) {
        return filterCharacters(text, chain.charFilters().subList(0, filterCount), new TokenGrowthLimiter());
    }

    @Override
    protected TokenStreamComponents createComponents(String field) {
        TokenGrowthLimiter meter = new TokenGrowthLimiter();
        Tokenizer tokenizer = chain.tokenizer().factory().get();
        TokenStream tokens = meter.bound(tokenizer);
        for (NamedComponent<TokenFilterFactory> step : chain.filters()) {
            tokens = meter.bound(step.factory().filter().apply(tokens));
        }
        // Character filters are applied here because initReader has no access to this thread's growth limiter.
        return new TokenStreamComponents(
                text -> tokenizer.setReader(filterCharacters(text, chain.charFilters(), meter)), tokens);
    }

    @Override
    protected Reader initReaderForNormalization(String field, Reader text) {
        List<NamedComponent<CharFilterFactory>> normalizing = chain.charFilters().stream()
                .filter(step -> step.factory().normalizing())
                .toList();
        return filterCharacters(text, normalizing, new TokenGrowthLimiter());
    }

    @Override
    protected TokenStream normalize(String field, TokenStream term) {
        TokenStream normalized = term;
        for (NamedComponent<TokenFilterFactory> step : chain.filters()) {
            UnaryOperator<TokenStream> filter = step.factory().normalizing();
            if (filter != null) {
                normalized = filter.apply(normalized);
            }
        }
        return normalized;
    }

    @Override
    public int getPositionIncrementGap(String field) {
        return positionGap;
    }

    @Override
    public int getOffsetGap(String field) {
        return offsetGap;
    }

    private static Reader filterCharacters(
            Reader text, List<NamedComponent<CharFilterFactory>> steps, TokenGrowthLimiter meter) {
        Reader filtered = meter.start(text);
        for (NamedComponent<CharFilterFactory> step : steps) {
            filtered = meter.bound(step.factory().filter().apply(filtered));
        }
        return filtered;
    }
}
