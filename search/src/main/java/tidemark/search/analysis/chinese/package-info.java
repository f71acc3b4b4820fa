/**
 * The analyzers {@code chinese} and {@code pinyin}, and the queries that {@code match} makes for them.
 *
 * <p>Neither guesses where words end, because a wrong guess loses documents. Every character has a position of its
 * own, and pairs and readings are stacked on it.
 *
 * <p>May use Lucene, and the dictionaries on the class path, which load on first use.
 */
@NullMarked
package tidemark.search.analysis.chinese;

import org.jspecify.annotations.NullMarked;
