package tidemark.search.analysis;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.TokenStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a token filter.
 *
 * @param normalizing its form for text that stays one term, as in a normalizer or a prefix query; null if it has none
 * @param multiplying whether it may put several tokens in the place of one
 * @param placed the filter to use after the given steps, for one that must analyze its own rules as they would
 */
record TokenFilterFactory(
        UnaryOperator<TokenStream> filter,
        @Nullable UnaryOperator<TokenStream> normalizing,
        boolean multiplying,
        @Nullable Function<AnalysisChain, UnaryOperator<TokenStream>> placed) {

    static TokenFilterFactory plain(UnaryOperator<TokenStream> filter) {
        return new TokenFilterFactory(filter, null, false, null);
    }

    static TokenFilterFactory normalizing(UnaryOperator<TokenStream> filter) {
        return new TokenFilterFactory(filter, filter, false, null);
    }

    static TokenFilterFactory multiplying(UnaryOperator<TokenStream> filter) {
        return new TokenFilterFactory(filter, null, true, null);
    }

    TokenFilterFactory after(AnalysisChain earlier) {
        return placed == null ? this : new TokenFilterFactory(placed.apply(earlier), normalizing, multiplying, null);
    }
}
