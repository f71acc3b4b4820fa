/**
 * The composite aggregation, which pages through combinations of keys. This package may use the other bucket
 * aggregations.
 */
@NullMarked
package tidemark.search.aggregation.composite;

import org.jspecify.annotations.NullMarked;
