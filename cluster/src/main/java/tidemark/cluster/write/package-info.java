/**
 * Takes document writes to their shards: validates and routes each request, batches the requests by partition, and
 * resends those that a shard could not decide yet. Start reading at {@link tidemark.cluster.write.WriteService}.
 */
@NullMarked
package tidemark.cluster.write;

import org.jspecify.annotations.NullMarked;
