/**
 * The analyzers {@code chinese} and {@code pinyin}, and the queries that {@code match} builds for them.
 *
 * <p>Neither guesses word boundaries, because a wrong guess loses documents. Every character has its own position, and
 * bigrams and readings are stacked on it.
 *
 * <p>This package may use Lucene and the dictionaries on the class path, which are loaded on first use.
 */
@NullMarked
package tidemark.search.analysis.chinese;

import org.jspecify.annotations.NullMarked;
