/**
 * Presents every field to the aggregations in one way: each value is a code, a long that sorts as the value does.
 *
 * <p>May use {@code search.field} and the aggregation tree; may not know any particular kind of aggregation.
 */
@NullMarked
package tidemark.search.aggregation.values;

import org.jspecify.annotations.NullMarked;
