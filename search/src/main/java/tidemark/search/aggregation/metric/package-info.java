/** The aggregations that sum up the documents of a bucket. May use the aggregation tree, values, sorts and fetching. */
@NullMarked
package tidemark.search.aggregation.metric;

import org.jspecify.annotations.NullMarked;
