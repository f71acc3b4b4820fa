/** Reads a document by id from Lucene, as of the last refresh, along with its stored fields. */
@NullMarked
package tidemark.search.lookup;

import org.jspecify.annotations.NullMarked;
