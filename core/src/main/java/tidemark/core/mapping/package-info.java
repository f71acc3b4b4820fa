/**
 * Says which fields an index has, and alone decides whether a document fits them.
 *
 * <p>Everything here is immutable or confined to one call, and deterministic, because the processor relies on it for
 * its verdicts. May use JSON, dates and geo points; knows nothing of Lucene or of what an analyzer's name stands for.
 */
@NullMarked
package tidemark.core.mapping;

import org.jspecify.annotations.NullMarked;
