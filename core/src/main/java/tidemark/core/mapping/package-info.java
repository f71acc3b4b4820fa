/**
 * Defines the fields of an index, and decides whether a document fits them.
 *
 * <p>Everything here is deterministic, and immutable or confined to one call, because the state machine's answers
 * depend on it. May use JSON, dates and geo points. Knows nothing of Lucene, and knows analyzers only by name.
 */
@NullMarked
package tidemark.core.mapping;

import org.jspecify.annotations.NullMarked;
