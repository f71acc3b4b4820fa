/** Reports why a node cannot start. The wiring, the embedded broker and the data folder all use this package. */
@NullMarked
package tidemark.server.startup;

import org.jspecify.annotations.NullMarked;
