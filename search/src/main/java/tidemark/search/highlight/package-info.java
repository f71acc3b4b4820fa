/**
 * Marks the words of a hit's fields that made it match, and picks the fragments worth showing.
 *
 * <p>May use Lucene, queries and search fields. Reads no document: the fetch phase hands it the values.
 */
@NullMarked
package tidemark.search.highlight;

import org.jspecify.annotations.NullMarked;
