/**
 * Runs a partition around its state machine: takeover, leases, and the commands and reads that wait for them.
 *
 * <p>It may not use Kafka, files, or the JDK's clocks, threads and randomness. The log, the stores, the other nodes and
 * the {@link tidemark.core.concurrent.Environment} are passed in, so a simulation runs the same code as a node.
 */
@NullMarked
package tidemark.topology.runtime;

import org.jspecify.annotations.NullMarked;
