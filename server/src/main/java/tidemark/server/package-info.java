/** The {@code tidemark} command. It parses the settings once, and runs a node until the process ends. */
@NullMarked
package tidemark.server;

import org.jspecify.annotations.NullMarked;
