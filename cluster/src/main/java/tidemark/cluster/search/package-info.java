/**
 * Coordinates searches: picks the shards, runs the phases on them and merges their results. Also holds scrolls and
 * points in time. Start reading at {@link tidemark.cluster.search.SearchCoordinator}.
 */
@NullMarked
package tidemark.cluster.search;

import org.jspecify.annotations.NullMarked;
