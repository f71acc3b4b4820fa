/** The deadline, the heap estimates and the cache by segment that all phases of a search use. This package may use only core. */
@NullMarked
package tidemark.search.context;

import org.jspecify.annotations.NullMarked;
