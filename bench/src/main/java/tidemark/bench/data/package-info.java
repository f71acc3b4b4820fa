/** The documents, and searches of them with their right answers. May read a file, but talks to no server. */
@NullMarked
package tidemark.bench.data;

import org.jspecify.annotations.NullMarked;
