/** Keeps a Lucene index of each shard in step with the changelog. It needs nothing but Kafka and a folder, and whatever is in the folder can be rebuilt. */
@NullMarked
package tidemark.indexer;

import org.jspecify.annotations.NullMarked;
