/** Reports the health and the statistics of shards, indices and the cluster. */
@NullMarked
package tidemark.cluster.health;

import org.jspecify.annotations.NullMarked;
