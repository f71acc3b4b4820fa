/** Finds the other nodes, and takes each call on a shard to a node that can answer it, through failovers. Membership and ownership are Kafka's; this only observes them. */
@NullMarked
package tidemark.cluster.routing;

import org.jspecify.annotations.NullMarked;
