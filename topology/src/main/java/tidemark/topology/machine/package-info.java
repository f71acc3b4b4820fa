/**
 * Decides what each command in the log of a partition does. Start reading at {@code PartitionMachine}.
 *
 * <p>May use the core model, scripts and the tables of {@code tidemark.topology.state}. May not use Kafka, files,
 * threads, clocks or randomness, so that replaying a log gives the same answers.
 */
@NullMarked
package tidemark.topology.machine;

import org.jspecify.annotations.NullMarked;
