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
record FilterFactory(
        UnaryOperator<TokenStream> filter,
        @Nullable UnaryOperator<TokenStream> normalizing,
        boolean multiplying,
        @Nullable Function<Chain, UnaryOperator<TokenStream>> placed) {

    static FilterFactory plain(UnaryOperator<TokenStream> filter) {
        return new FilterFactory(filter, null, false, null);
    }

    static FilterFactory normalizing(UnaryOperator<TokenStream> filter) {
        return new FilterFactory(filter, filter, false, null);
    }

    static FilterFactory multiplying(UnaryOperator<TokenStream> filter) {
        return new FilterFactory(filter, null, true, null);
    }

    FilterFactory after(Chain earlier) {
        return placed == null ? this : new FilterFactory(placed.apply(earlier), normalizing, multiplying, null);
    }
}
