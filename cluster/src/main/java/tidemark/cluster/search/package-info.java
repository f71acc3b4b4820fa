/** Coordinates searches: picks the shards, runs the phases on them and merges their answers. Reaches shards only through ShardSearch, and knows nothing of HTTP. */
@NullMarked
package tidemark.cluster.search;

import org.jspecify.annotations.NullMarked;
