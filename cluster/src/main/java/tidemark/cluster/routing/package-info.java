/**
 * Discovers the other nodes, and routes each call on a shard to a node that can answer it, retrying through failovers.
 * Kafka decides membership and ownership; this package only observes them.
 */
@NullMarked
package tidemark.cluster.routing;

import org.jspecify.annotations.NullMarked;
