/**
 * The bucket aggregations, which group documents. This package may use the aggregation tree, values, fields, queries
 * and sorts.
 */
@NullMarked
package tidemark.search.aggregation.bucket;

import org.jspecify.annotations.NullMarked;
