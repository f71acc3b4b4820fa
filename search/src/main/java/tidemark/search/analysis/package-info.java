/**
 * Turns an index's {@code analysis} settings into Lucene analyzers: one table each of analyzers, tokenizers, token
 * filters and character filters, and the bounds that keep any of them from stalling a thread.
 *
 * <p>May use Lucene's analysis modules, the Chinese package below it, and core. Reads no file that a setting names.
 */
@NullMarked
package tidemark.search.analysis;

import org.jspecify.annotations.NullMarked;
