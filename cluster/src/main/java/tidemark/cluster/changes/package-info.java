/**
 * Reads the changes of an index from the documents changelog in Kafka. A client's position is kept only in its token,
 * so any node can serve the next page.
 */
@NullMarked
package tidemark.cluster.changes;

import org.jspecify.annotations.NullMarked;
