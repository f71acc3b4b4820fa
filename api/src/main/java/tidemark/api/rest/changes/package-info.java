/** The route of the change feed. It parses, calls and renders. */
@NullMarked
package tidemark.api.rest.changes;

import org.jspecify.annotations.NullMarked;
