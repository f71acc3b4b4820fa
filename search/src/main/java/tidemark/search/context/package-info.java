/**
 * The deadline, the heap estimates, the cache by segment and the Lucene helpers that all phases of a search use. This
 * package may use only core.
 */
@NullMarked
package tidemark.search.context;

import org.jspecify.annotations.NullMarked;
