/**
 * The query DSL. It parses a query's JSON into a {@link tidemark.search.query.Clause}, and turns that into a Lucene
 * query for one shard.
 *
 * <p>This package may use Lucene, mappings, analyzers and search fields. It knows nothing of requests, hits or other
 * shards, and takes the current time from the context rather than a clock.
 */
@NullMarked
package tidemark.search.query;

import org.jspecify.annotations.NullMarked;
