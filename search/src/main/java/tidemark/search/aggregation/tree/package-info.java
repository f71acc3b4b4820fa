/**
 * The interfaces that all aggregations implement, and the classes that nest them.
 *
 * <p>A shard gives the buckets of each aggregation ordinals from 0, keeps their state in arrays indexed by ordinal, and
 * returns the arrays as they are. The reduce phase then walks down from the top level and merges only the buckets that
 * the response will show. This package must not depend on any particular aggregation type.
 */
@NullMarked
package tidemark.search.aggregation.tree;

import org.jspecify.annotations.NullMarked;
