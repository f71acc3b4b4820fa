package tidemark.topology.streams;

import java.util.function.IntPredicate;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.api.ProcessorSupplier;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;
import tidemark.core.log.Topics;
import tidemark.topology.log.LogChecks;
import tidemark.topology.rocksdb.ResumableStore;
import tidemark.topology.rocksdb.StoreCompactor;

/**
 * Builds the Streams topology: one processor with two stores, which reads the commands topic and writes the changes
 * topic.
 */
final class OwnerTopology {
    private OwnerTopology() {}

    static Topology of(
            Topics topics,
            LogChecks checks,
            IntPredicate isUnderRepair,
            StoreCompactor.Disk disk,
            ProcessorSupplier<byte[], byte[], byte[], byte[]> processor) {
        ByteArrayDeserializer bytes = new ByteArrayDeserializer();
        return new Topology()
                .addSource("commands", bytes, bytes, topics.commands())
                .addProcessor("decide", processor, "commands")
                .addSink("changes", topics.changes(), new ByteArraySerializer(), new ByteArraySerializer(), "decide")
                .addStateStore(store(Topics.DOCUMENTS_STORE, topics.documents(), checks, isUnderRepair, disk), "decide")
                .addStateStore(store(Topics.INTERNAL_STORE, topics.internal(), checks, isUnderRepair, disk), "decide");
    }

    /** Builds a store without a cache, so that the changelog gets every write, in order. */
    private static StoreBuilder<KeyValueStore<Bytes, byte[]>> store(
            String name, String changelog, LogChecks checks, IntPredicate isUnderRepair, StoreCompactor.Disk disk) {
        KeyValueBytesStoreSupplier supplier = new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return new ResumableStore(name, changelog, checks, isUnderRepair, disk);
            }

            @Override
            public String metricsScope() {
                return "rocksdb";
            }
        };
        return Stores.keyValueStoreBuilder(supplier, Serdes.Bytes(), Serdes.ByteArray())
                .withCachingDisabled();
    }
}
