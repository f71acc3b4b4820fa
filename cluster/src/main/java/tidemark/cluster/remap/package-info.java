/**
 * Starts, watches and ends remaps. Their state is in the catalog, and their work is done by the indexers, so any node
 * can carry on for another.
 */
@NullMarked
package tidemark.cluster.remap;

import org.jspecify.annotations.NullMarked;
