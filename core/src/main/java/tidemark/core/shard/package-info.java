/** The interfaces to a shard's owner and its indexer. Arguments and results are plain data, so that a call can be carried between nodes. */
@NullMarked
package tidemark.core.shard;

import org.jspecify.annotations.NullMarked;
