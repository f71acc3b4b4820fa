/**
 * Serves the web console's files from the resource folder {@code console/}.
 *
 * <p>This package may use only the HTTP layer. The console gets its data through the REST API, like any client.
 */
@NullMarked
package tidemark.api.console;

import org.jspecify.annotations.NullMarked;
