/**
 * Serves the web console's files, which lie under {@code console/} among the resources.
 *
 * <p>May use the HTTP layer alone: the console gets its data through the REST API, like any client.
 */
@NullMarked
package tidemark.api.console;

import org.jspecify.annotations.NullMarked;
