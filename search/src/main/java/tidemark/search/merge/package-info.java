/** Merges the top documents of several shards into one page. It works on plain data only. */
@NullMarked
package tidemark.search.merge;

import org.jspecify.annotations.NullMarked;
