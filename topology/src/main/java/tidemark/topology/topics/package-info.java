/**
 * Administers the Kafka topics of a cluster: creates them, keeps their settings and replica counts right, and deletes
 * commands that are no longer needed.
 */
@NullMarked
package tidemark.topology.topics;

import org.jspecify.annotations.NullMarked;
