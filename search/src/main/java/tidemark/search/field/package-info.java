/**
 * Knows how each field is laid out in Lucene: it makes Lucene documents of accepted ones, and gives queries, sorts
 * and aggregations their view of a field.
 *
 * <p>May use Lucene, the mapping and the analyzers. Opens no index and starts no thread.
 */
@NullMarked
package tidemark.search.field;

import org.jspecify.annotations.NullMarked;
