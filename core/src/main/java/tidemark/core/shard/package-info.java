/**
 * The interfaces to a shard's owner and its indexers, through which the cluster module calls topology and indexer
 * without depending on them. Arguments and results are plain data, so that a call can be sent to another node.
 */
@NullMarked
package tidemark.core.shard;

import org.jspecify.annotations.NullMarked;
