/**
 * The {@code completion} and {@code term} suggesters: parsing, running on one shard, merging and rendering.
 *
 * <p>This package may use Lucene, fields, analysis, patterns and fetched hits. What a shard answers is plain data.
 */
@NullMarked
package tidemark.search.suggest;

import org.jspecify.annotations.NullMarked;
