/** The benchmark's command line, and its rounds. Like all of this module, it knows a server only as its clients do. */
@NullMarked
package tidemark.bench;

import org.jspecify.annotations.NullMarked;
