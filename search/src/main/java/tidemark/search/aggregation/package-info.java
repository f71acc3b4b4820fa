/**
 * The way in to aggregations: parses them, collects them on a shard, and reduces the shards' results to the answer.
 *
 * <p>May use its subpackages, which hold one class for each kind of aggregation. Starts no threads and does no I/O
 * beyond reading the Lucene index that it is handed.
 */
@NullMarked
package tidemark.search.aggregation;

import org.jspecify.annotations.NullMarked;
