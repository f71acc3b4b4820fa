/**
 * Lays out Redis keys and collections in the internal store. Only the sweep of expired data scans the store. Everything
 * else uses point lookups, so its cost does not depend on what else is stored or was deleted.
 *
 * <p>May use the core model and the stores.
 */
@NullMarked
package tidemark.topology.keys.stored;

import org.jspecify.annotations.NullMarked;
