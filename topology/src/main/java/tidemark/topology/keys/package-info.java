/**
 * Runs Redis's commands on keys, with Redis's replies. May use the vocabulary and the stores. May not use Kafka, files,
 * threads, clocks or randomness: the time and the seed come from the log.
 */
@NullMarked
package tidemark.topology.keys;

import org.jspecify.annotations.NullMarked;
