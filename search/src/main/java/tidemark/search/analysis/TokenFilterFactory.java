package tidemark.search.analysis;

import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.lucene.analysis.TokenStream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a token filter.
 *
 * @param normalizing the variant for text that stays one term, as in a normalizer or a prefix query; null if there is
 *     none
 * @param multiplying whether it may replace one token with several
 * @param placed builds the filter from the preceding steps, for a filter that must analyze its own rules with them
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
