/** Decides what each command does. May use the vocabulary and the typed state. May not use Kafka, files, threads, clocks or randomness, so that replaying a log reaches the same answers. */
@NullMarked
package tidemark.topology.machine;

import org.jspecify.annotations.NullMarked;
