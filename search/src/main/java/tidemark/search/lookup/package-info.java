/** The search side of a read by id: the document as of the last refresh, and its stored fields. */
@NullMarked
package tidemark.search.lookup;

import org.jspecify.annotations.NullMarked;
