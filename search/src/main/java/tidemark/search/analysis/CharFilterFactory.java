package tidemark.search.analysis;

import java.io.Reader;
import java.util.function.UnaryOperator;

/**
 * Makes a character filter.
 *
 * @param normalizing whether it also applies to text that stays one term, as in a normalizer or a prefix query
 */
record CharFilterFactory(UnaryOperator<Reader> filter, boolean normalizing) {}
