package tidemark.server.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.access.Credentials;
import tidemark.core.log.Topics;
import tidemark.server.NodeProcess;
import tidemark.server.changes.WholeTopic;
import tidemark.server.node.KafkaFiles;
import tidemark.topology.log.LocalBroker;

/**
 * Starts the embedded broker on the files that a power cut may leave. Each partition is torn in its own way, so that one
 * start tries many cases.
 */
@Tag("slow")
@Timeout(180)
class PowerCutTest {
    private static final Topics TOPICS = new Topics("homes");
    private static final int PARTITIONS = 32;
    private static final int SEGMENT_BYTES = 100_000;
    private static final int SECTOR = 512;

    /** What a batch of one record adds to a value of 64 to 8,000 bytes. */
    private static final int BATCH_OVERHEAD = 70;

    private final Random random = new Random(Long.getLong("seed", 1));
    private final List<Commands> partitions =
            IntStream.range(0, PARTITIONS).mapToObj(Commands::new).toList();

    @Test
    void everyAcknowledgedCommandOutlastsACleanStopAndThenTwoPowerCuts(@TempDir Path disks) throws Exception {
        Path folder = disks.resolve("0");
        try (EmbeddedBroker broker = start(folder);
                Admin admin = adminOf(broker)) {
            admin.createTopics(List.of(new NewTopic(TOPICS.commands(), PARTITIONS, (short) 1)
                            .configs(Map.of("internal.segment.bytes", Integer.toString(SEGMENT_BYTES)))))
                    .all()
                    .get();
            write(broker.logs(), folder);
        }
        for (int cut = 1; cut <= 2; cut++) {
            Path survivor = disks.resolve(Integer.toString(cut));
            try (EmbeddedBroker broker = start(folder)) {
                assertHasEveryCommand(broker);
                LocalBroker logs = broker.logs();
                write(logs, folder);
                trim(broker);
                copy(folder, survivor);
                for (Commands partition : partitions) {
                    partition.cutPowerDuringAppend(logs, folder, survivor);
                }
            }
            if (cut == 2) {
                Files.deleteIfExists(survivor.resolve("recovery-point-offset-checkpoint"));
                Files.deleteIfExists(survivor.resolve("log-start-offset-checkpoint"));
            }
            folder = survivor;
        }
        try (EmbeddedBroker broker = start(folder)) {
            assertHasEveryCommand(broker);
        }
    }

    private static EmbeddedBroker start(Path folder) throws Exception {
        BrokerSecurity open = BrokerSecurity.of(Credentials.NONE, Optional.empty(), TOPICS);
        return new EmbeddedBroker(folder, NodeProcess.freePort(), open, TOPICS);
    }

    private static Admin adminOf(EmbeddedBroker broker) {
        return Admin.create(Map.<String, Object>of("bootstrap.servers", broker.address()));
    }

    private void write(LocalBroker logs, Path folder) throws IOException {
        for (Commands partition : partitions) {
            // Many small records make the offsets longer than one byte.
            partition.append(logs, values(200, 10));
            for (int batches = random.nextInt(4); batches > 0; batches--) {
                partition.append(logs, values(1, random.nextInt(30_000)));
            }
            // The next batch often starts just before the end of a sector, so that its header can be torn.
            int before = random.nextBoolean() ? random.nextInt(6, 13) : random.nextInt(64);
            int gap = Math.floorMod(-before - BATCH_OVERHEAD - partition.endOfRecords(folder), SECTOR);
            partition.append(logs, values(1, SECTOR + gap));
        }
    }

    private void trim(EmbeddedBroker broker) throws Exception {
        Map<TopicPartition, RecordsToDelete> applied = new HashMap<>();
        for (Commands partition : partitions) {
            if (random.nextInt(4) == 0) {
                int end = partition.acknowledged.size();
                partition.start = random.nextBoolean() ? end : random.nextInt(partition.start, end);
                applied.put(partition.name, RecordsToDelete.beforeOffset(partition.start));
            }
        }
        try (Admin admin = adminOf(broker)) {
            admin.deleteRecords(applied).all().get();
        }
    }

    private void assertHasEveryCommand(EmbeddedBroker broker) {
        List<ConsumerRecord<byte[], byte[]>> records = WholeTopic.read(broker.address(), TOPICS.commands());
        for (Commands partition : partitions) {
            long end = broker.logs().endOffset(partition.name).orElseThrow();
            // The batch that was never acknowledged may have survived, but only as a whole.
            if (end > partition.acknowledged.size()) {
                partition.acknowledged.addAll(partition.inFlight);
            }
            assertThat(end).as("the end of %s", partition.name).isEqualTo(partition.acknowledged.size());
            assertThat(records.stream()
                            .filter(record -> record.partition() == partition.name.partition())
                            .filter(record -> record.offset() >= partition.start)
                            .map(record -> describe(record.offset(), record.value())))
                    .as("the commands of %s", partition.name)
                    .isEqualTo(IntStream.range(partition.start, (int) end)
                            .mapToObj(offset -> describe(offset, partition.acknowledged.get(offset)))
                            .toList());
        }
    }

    private static String describe(long offset, byte[] value) {
        return offset + ": " + Arrays.hashCode(value);
    }

    private List<byte[]> values(int count, int length) {
        List<byte[]> values =
                Stream.generate(() -> new byte[length]).limit(count).toList();
        values.forEach(random::nextBytes);
        return values;
    }

    /** Copies the files of a running broker, which may meanwhile delete trimmed segments and drafts of checkpoints. */
    private static void copy(Path from, Path to) throws IOException {
        try {
            Files.copy(from, to);
        } catch (NoSuchFileException deleted) {
            return;
        }
        if (Files.isDirectory(from)) {
            for (Path child : MoreFiles.listFiles(from)) {
                copy(child, to.resolve(child.getFileName()));
            }
        }
    }

    /** What one partition must hold. */
    private final class Commands {
        final TopicPartition name;
        final List<byte[]> acknowledged = new ArrayList<>();
        List<byte[]> inFlight = List.of();
        int start;

        Commands(int partition) {
            name = new TopicPartition(TOPICS.commands(), partition);
        }

        void append(LocalBroker logs, List<byte[]> values) {
            send(logs, values);
            acknowledged.addAll(values);
        }

        /** Gives {@code survivor}, which has the files from before the append, any of the sectors that the append wrote. */
        void cutPowerDuringAppend(LocalBroker logs, Path folder, Path survivor) throws IOException {
            int synced = endOfRecords(folder);
            // A large batch goes past the padding, or starts a new segment.
            inFlight = values(2, random.nextInt(random.nextInt(3) == 0 ? SEGMENT_BYTES / 2 - 100 : 2000));
            send(logs, inFlight);

            Path written = segments(folder).getLast();
            Path torn = survivor.resolve(folder.relativize(written));
            boolean rolled = Files.notExists(torn);
            byte[] before = rolled ? new byte[0] : Files.readAllBytes(torn);
            if (!rolled || random.nextInt(4) > 0) {
                Files.write(torn, tear(before, Files.readAllBytes(written), rolled ? 0 : synced / SECTOR));
            }
            for (Path segment : segments(survivor)) {
                if (!segment.equals(torn) && Files.size(segment) == endOfRecords(Files.readAllBytes(segment))) {
                    // The removal of a closed segment's padding may not have reached the disk.
                    Files.write(
                            segment, new byte[random.nextInt(2) * random.nextInt(40_000)], StandardOpenOption.APPEND);
                }
            }
            spoilIndexesOf(torn);
        }

        int endOfRecords(Path folder) throws IOException {
            return endOfRecords(Files.readAllBytes(segments(folder).getLast()));
        }

        private static int endOfRecords(byte[] segment) {
            return KafkaFiles.endOfBatches(ByteBuffer.wrap(segment));
        }

        private void send(LocalBroker logs, List<byte[]> values) {
            OptionalLong offset = await().pollInSameThread()
                    .pollDelay(Duration.ZERO)
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> logs.append(name, values), OptionalLong::isPresent);
            assertThat(offset).hasValue(acknowledged.size());
        }

        private byte[] tear(byte[] before, byte[] after, int firstSector) {
            int length = random.nextInt(3) > 0 ? after.length : random.nextInt(before.length, after.length + 1);
            IntPredicate reachedDisk = switch (random.nextInt(6)) {
                case 0 -> sector -> true;
                case 1 -> sector -> sector == firstSector;
                case 2 -> sector -> random.nextBoolean();
                case 3 -> sector -> random.nextInt(10) > 0;
                default -> sector -> sector != firstSector;
            };
            byte[] torn = Arrays.copyOf(before, length);
            for (int at = 0; at < length; at += SECTOR) {
                if (reachedDisk.test(at / SECTOR)) {
                    System.arraycopy(after, at, torn, at, Math.min(SECTOR, length - at));
                }
            }
            return torn;
        }

        /** The index files of the open segment are not synced, so they may be stale, blank or missing. */
        private void spoilIndexesOf(Path segment) throws IOException {
            for (String suffix : List.of(".index", ".timeindex")) {
                Path index = segment.resolveSibling(MoreFiles.getNameWithoutExtension(segment) + suffix);
                switch (random.nextInt(3)) {
                    case 0 -> Files.deleteIfExists(index);
                    case 1 -> Files.write(index, new byte[random.nextInt(3) * 2400]);
                    default -> {}
                }
            }
        }

        private List<Path> segments(Path folder) throws IOException {
            return MoreFiles.listFiles(folder.resolve(name.toString())).stream()
                    .filter(file -> file.toString().endsWith(".log"))
                    .sorted()
                    .toList();
        }
    }
}
