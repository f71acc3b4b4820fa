/**
 * Owns partitions. It runs the state machine of each in a Kafka Streams task, takes the partition over after a
 * rebalance, and serves its reads and writes. Start reading at {@code StreamsOwner} and {@code CommandProcessor}.
 *
 * <p>This package has the threads and reads the clock. It leaves every decision about a command to {@code
 * tidemark.topology.machine}.
 */
@NullMarked
package tidemark.topology.streams;

import org.jspecify.annotations.NullMarked;
