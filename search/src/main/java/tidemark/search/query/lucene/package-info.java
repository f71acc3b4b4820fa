/**
 * What the query language needs and Lucene does not bring: a few kinds of query, and bounded pattern compilation.
 *
 * <p>May use Lucene and the error types. Knows nothing of JSON or mappings.
 */
@NullMarked
package tidemark.search.query.lucene;

import org.jspecify.annotations.NullMarked;
