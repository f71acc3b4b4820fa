/**
 * Gives aggregations one view of every field type: each value is a code, which is a long that sorts as the value does.
 *
 * <p>This package may use {@code search.field} and the aggregation tree. It must not depend on any particular
 * aggregation type.
 */
@NullMarked
package tidemark.search.aggregation.values;

import org.jspecify.annotations.NullMarked;
