/**
 * Defines how each field type is stored in Lucene. It builds Lucene documents from accepted documents, and gives
 * queries, sorts and aggregations their view of a field.
 *
 * <p>This package may use Lucene, the mapping and the analyzers. It opens no index and starts no thread.
 */
@NullMarked
package tidemark.search.field;

import org.jspecify.annotations.NullMarked;
