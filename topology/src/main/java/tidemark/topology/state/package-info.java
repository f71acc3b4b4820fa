/** A partition's stored state, typed, over two ordered key-value stores. May not use Kafka, threads, clocks or randomness. */
@NullMarked
package tidemark.topology.state;

import org.jspecify.annotations.NullMarked;
