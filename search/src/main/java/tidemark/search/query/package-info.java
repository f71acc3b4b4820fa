/**
 * The query language: reads a query's JSON into a {@link tidemark.search.query.Clause}, and turns that into a Lucene
 * query for one shard.
 *
 * <p>May use Lucene, mappings, analyzers and search fields. Knows nothing of requests, hits or other shards, and reads
 * no clock: the time arrives in the context.
 */
@NullMarked
package tidemark.search.query;

import org.jspecify.annotations.NullMarked;
