/** The route of the change feed. */
@NullMarked
package tidemark.api.rest.changes;

import org.jspecify.annotations.NullMarked;
