/**
 * Lays out the state of a partition as typed tables over two ordered key-value stores.
 *
 * <p>May not use Kafka, threads, clocks or randomness.
 */
@NullMarked
package tidemark.topology.state;

import org.jspecify.annotations.NullMarked;
