package tidemark.topology.rocksdb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompactionStyle;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.TableProperties;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.ChangelogKey;
import tidemark.core.log.DocumentKey;

class StoreCompactorTest {
    private static final long ROOMY = 1L << 40;

    private final Random random = new Random(1);
    private int documents;

    @Test
    void aLoadIsWorthRecompressingOnceIfTheDiskHasRoom(@TempDir Path folder) throws RocksDBException {
        try (RocksDbMemory memory = new RocksDbMemory();
                Options options = optionsOf(memory);
                RocksDB store = RocksDB.open(options, folder.toString())) {
            load(store, 1_000);
            assertThat(isWorthIt(store, ROOMY)).as("a small store").isFalse();

            load(store, 80_000);
            long loaded = sizeOf(store);
            assertThat(isWorthIt(store, ROOMY)).isTrue();
            assertThat(isWorthIt(store, 500 << 20))
                    .as("on a disk with little room")
                    .isFalse();

            try (CompactRangeOptions whole = new CompactRangeOptions()) {
                FullCompaction.run(store, store.getDefaultColumnFamily(), whole);
            }
            assertThat(sizeOf(store)).isLessThan(loaded * 2 / 3);
            assertThat(isWorthIt(store, ROOMY)).isFalse();

            load(store, 1_000);
            store.compactRange();
            assertThat(store.getPropertiesOfAllTables().values())
                    .as("the files of any other compaction")
                    .extracting(TableProperties::getCompressionName)
                    .containsOnly("LZ4");
        }
    }

    @Test
    void aStoreThatGetsOnlyMarkersNeedsNoErasure(@TempDir Path folder) throws RocksDBException {
        try (RocksDbMemory memory = new RocksDbMemory();
                Options options = optionsOf(memory);
                RocksDB store = RocksDB.open(options, folder.toString())) {
            load(store, 100);
            load(store, 100);
            store.compactRange();
            store.put(ChangelogFormat.encode(new ChangelogKey.Marker()), new byte[1]);
            load(store, 0);
            assertThat(StoreCompactor.mayHoldOldValues(store, store.getDefaultColumnFamily()))
                    .isFalse();

            store.put(Ints.toByteArray(7), new byte[1]);
            load(store, 0);
            assertThat(StoreCompactor.mayHoldOldValues(store, store.getDefaultColumnFamily()))
                    .isTrue();
        }
    }

    @Test
    void onlyIndicesThatTakeAGoodPartOfTheStoreAreWorthFreeing(@TempDir Path folder) throws RocksDBException {
        try (RocksDbMemory memory = new RocksDbMemory();
                Options options = optionsOf(memory);
                RocksDB store = RocksDB.open(options, folder.toString())) {
            List<UUID> indices =
                    IntStream.range(0, 20).mapToObj(n -> new UUID(n, n)).toList();
            for (UUID index : indices) {
                for (int id = 0; id < 1_000; id++) {
                    store.put(
                            ChangelogFormat.encode(new DocumentKey(index, 0, "id" + id)),
                            Longs.toByteArray(random.nextLong()));
                }
            }
            load(store, 0);
            ColumnFamilyHandle family = store.getDefaultColumnFamily();

            assertThat(StoreCompactor.isWorthFreeing(Set.of(indices.get(5)), store, family))
                    .isFalse();
            assertThat(StoreCompactor.isWorthFreeing(Set.copyOf(indices.subList(5, 8)), store, family))
                    .isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theCompactionForADeletedIndexGivesWayToALoad(boolean loadBegins, @TempDir Path folder) throws Exception {
        CountDownLatch turnEnded = new CountDownLatch(1);
        Semaphore turn = new Semaphore(0) {
            @Override
            public void release() {
                turnEnded.countDown();
            }
        };
        LoadDetector loads = new LoadDetector(System.nanoTime());
        StoreCompactor.Disk disk = new StoreCompactor.Disk(() -> false, () -> Duration.ofDays(1), turn, loads);
        UUID index = new UUID(1, 1);
        try (RocksDbMemory memory = new RocksDbMemory();
                Options options = optionsOf(memory);
                RocksDB store = RocksDB.open(options, folder.toString());
                StoreCompactor compactor =
                        new StoreCompactor(disk, store, List.of(store.getDefaultColumnFamily()), folder.toFile())) {
            byte[] key = ChangelogFormat.encode(new DocumentKey(index, 0, "id"));
            store.put(key, new byte[1_000]);
            load(store, 0);
            store.delete(key);
            compactor.noteSweptIndex(index);
            compactor.afterCommit(0);
            if (loadBegins) {
                long lasting = System.nanoTime() + Duration.ofMinutes(5).toNanos();
                loads.noteCommit(LoadDetector.LOAD_WRITES + 1, 0, lasting);
            }

            turn.release(1);
            assertThat(turnEnded.await(1, TimeUnit.MINUTES)).isTrue();

            assertThat(sizeOf(store) > 0).isEqualTo(loadBegins);
        }
    }

    /** Starts from what Kafka Streams passes to the setter. */
    private static Options optionsOf(RocksDbMemory memory) {
        Options options = new Options()
                .setCreateIfMissing(true)
                .setCompactionStyle(CompactionStyle.UNIVERSAL)
                .setTableFormatConfig(new BlockBasedTableConfig());
        new RocksDbMemory.Setter().setConfig("documents", options, memory.storeConfig());
        return options;
    }

    private void load(RocksDB store, int count) throws RocksDBException {
        try (WriteBatch batch = new WriteBatch();
                WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
                FlushOptions flush = new FlushOptions()) {
            for (int n = 0; n < count; n++) {
                String source = "{\"user\":" + random.nextLong() + ",\"session\":" + random.nextLong() + ",\"trace\":"
                        + random.nextLong() + ",\"message\":\"the request has been completed\"}";
                batch.put(Ints.toByteArray(documents++), source.getBytes(UTF_8));
            }
            store.write(unlogged, batch);
            store.flush(flush);
        }
    }

    private static boolean isWorthIt(RocksDB store, long freeBytes) throws RocksDBException {
        return StoreCompactor.isWorthRecompressing(store, store.getDefaultColumnFamily(), freeBytes);
    }

    private static long sizeOf(RocksDB store) throws RocksDBException {
        return store.getLongProperty("rocksdb.live-sst-files-size");
    }
}
