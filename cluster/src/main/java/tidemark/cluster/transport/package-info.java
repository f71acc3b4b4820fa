/** Carries calls on the shard interfaces between nodes, over their HTTP ports. */
@NullMarked
package tidemark.cluster.transport;

import org.jspecify.annotations.NullMarked;
