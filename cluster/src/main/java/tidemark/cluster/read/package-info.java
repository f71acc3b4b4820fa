/** Reads documents by id, from the shard's owner or from what searches see. It knows no protocol. */
@NullMarked
package tidemark.cluster.read;

import org.jspecify.annotations.NullMarked;
