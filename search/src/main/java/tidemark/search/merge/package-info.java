/** Makes one page out of the best documents of many shards. Works on plain data only. */
@NullMarked
package tidemark.search.merge;

import org.jspecify.annotations.NullMarked;
