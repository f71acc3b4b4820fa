/**
 * Runs the phases of a search on one shard, and keeps the snapshots that scrolls and points in time read. This package
 * may use every other search package.
 */
@NullMarked
package tidemark.search.shard;

import org.jspecify.annotations.NullMarked;
