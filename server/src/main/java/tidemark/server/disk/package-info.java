/** Lays out and locks the data folder, and keeps its disk from filling up. */
@NullMarked
package tidemark.server.disk;

import org.jspecify.annotations.NullMarked;
