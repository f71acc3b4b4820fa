/**
 * Runs Redis commands on keys and gives the replies that Redis gives. Start reading at {@code KeyMachine}.
 *
 * <p>May use the core model and the stores. May not use Kafka, files, threads, clocks or randomness: the time and the
 * random seed come from the log.
 */
@NullMarked
package tidemark.topology.keys;

import org.jspecify.annotations.NullMarked;
