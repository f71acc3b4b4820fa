/**
 * What every aggregation is, and how they nest.
 *
 * <p>A shard numbers the buckets of each aggregation from 0 and keeps their state in arrays under those numbers. It
 * hands the arrays over as they are. Reducing then walks down from the root and merges only the buckets that the
 * answer will show. May not know any particular kind of aggregation.
 */
@NullMarked
package tidemark.search.aggregation.tree;

import org.jspecify.annotations.NullMarked;
