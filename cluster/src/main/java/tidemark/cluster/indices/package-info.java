/**
 * The steps of managing indices that need more than the catalog's own rules: fresh ids and the time, the search side's
 * judgement of analyzers and filters, and the state of the shards. Knows nothing of HTTP.
 */
@NullMarked
package tidemark.cluster.indices;

import org.jspecify.annotations.NullMarked;
