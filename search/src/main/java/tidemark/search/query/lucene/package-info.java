/**
 * Additions to Lucene that the query DSL needs: a few query types, and pattern compilation with limits.
 *
 * <p>This package may use Lucene and the error types. It knows nothing of JSON or mappings.
 */
@NullMarked
package tidemark.search.query.lucene;

import org.jspecify.annotations.NullMarked;
