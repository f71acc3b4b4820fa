/**
 * The metric aggregations, which summarize the documents of a bucket. This package may use the aggregation tree,
 * values, sorts and fetching.
 */
@NullMarked
package tidemark.search.aggregation.metric;

import org.jspecify.annotations.NullMarked;
