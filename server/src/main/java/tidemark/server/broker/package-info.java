/**
 * Runs a Kafka broker inside the process, for a node that is started without {@code --kafka}, and decides who may use it.
 * This code uses classes that are not part of the public API of Kafka, so check it at every Kafka upgrade.
 */
@NullMarked
package tidemark.server.broker;

import org.jspecify.annotations.NullMarked;
