/** The command line. It reads the settings once, and owns the life of the process. */
@NullMarked
package tidemark.server;

import org.jspecify.annotations.NullMarked;
