/**
 * Indices, their settings and aliases, and templates, as immutable values; and what a name in a request refers to.
 *
 * <p>Every change is a pure function from one value to the next. May use mappings, JSON and the log's vocabulary. May
 * not use files, threads, clocks or randomness.
 */
@NullMarked
package tidemark.core.catalog;

import org.jspecify.annotations.NullMarked;
