/** Carries calls on the shard interfaces between nodes, over their HTTP ports. */
@NullMarked
package tidemark.server.remote;

import org.jspecify.annotations.NullMarked;
