/**
 * Turns an index's {@code analysis} settings into Lucene analyzers. It has one table each of analyzers, tokenizers,
 * token filters and character filters, and limits that keep them from stalling a thread.
 *
 * <p>This package may use Lucene's analysis modules, the {@code chinese} subpackage, and core. It never reads a file
 * that a setting names.
 */
@NullMarked
package tidemark.search.analysis;

import org.jspecify.annotations.NullMarked;
