/** The thin shell that runs the state machines in Kafka Streams, on RocksDB: it moves records, owns threads and reads the clock, and decides nothing. */
@NullMarked
package tidemark.topology.streams;

import org.jspecify.annotations.NullMarked;
