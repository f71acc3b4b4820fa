/** Reads documents by id, either in real time from the shard's owner or from a searchable copy. */
@NullMarked
package tidemark.cluster.read;

import org.jspecify.annotations.NullMarked;
