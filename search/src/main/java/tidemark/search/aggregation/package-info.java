/**
 * The entry point for aggregations: it parses them, collects them on a shard, and reduces the shards' results to the
 * response.
 *
 * <p>This package may use its subpackages, which hold one class for each aggregation type. It starts no threads, and
 * its only I/O is reading the Lucene index that it is given.
 */
@NullMarked
package tidemark.search.aggregation;

import org.jspecify.annotations.NullMarked;
