/**
 * The cluster's metadata as immutable values: indices, settings, aliases and templates. Also resolves index names in
 * requests.
 *
 * <p>Every change is a pure function from one value to the next. May use mappings, JSON and the log's types. May not
 * use files, threads, clocks or randomness.
 */
@NullMarked
package tidemark.core.catalog;

import org.jspecify.annotations.NullMarked;
