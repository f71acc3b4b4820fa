/**
 * Highlighting, which marks the words that made a hit match and picks the best fragments to show.
 *
 * <p>This package may use Lucene, queries and search fields. It reads no documents, because the fetch phase passes it
 * the values.
 */
@NullMarked
package tidemark.search.highlight;

import org.jspecify.annotations.NullMarked;
