/** The one way in for writes, whichever door they came through: turns requests into commands, and retries what the processor defers. Reaches shards only through their interfaces. */
@NullMarked
package tidemark.cluster.write;

import org.jspecify.annotations.NullMarked;
