/** The aggregations that sort documents into buckets. May use the aggregation tree, values, fields, queries and sorts. */
@NullMarked
package tidemark.search.aggregation.bucket;

import org.jspecify.annotations.NullMarked;
