/**
 * Stores the state of a partition in RocksDB: the Kafka Streams stores, their shared memory and their compaction.
 */
@NullMarked
package tidemark.topology.rocksdb;

import org.jspecify.annotations.NullMarked;
