/**
 * Reads the changes of an index from the documents changelog. All that it knows of a client is in the client's token, so
 * any node can go on where another left off. May read Kafka, and writes nothing.
 */
@NullMarked
package tidemark.cluster.changes;

import org.jspecify.annotations.NullMarked;
