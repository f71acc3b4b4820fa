/**
 * How keys and collections lie in the internal store. Only sweeping scans: all else is found by gets, so that its cost
 * does not depend on what else is stored, or was deleted. May use the vocabulary and the stores.
 */
@NullMarked
package tidemark.topology.keys.stored;

import org.jspecify.annotations.NullMarked;
