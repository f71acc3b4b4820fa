package tidemark.server.broker;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentPaddingTest {
    @TempDir
    Path folder;

    @Test
    void afterACrashAtAnyMomentRemovingThePaddingLeavesExactlyTheRecords() throws IOException {
        Random random = new Random(1);
        Path live = folder.resolve("live.log");
        Path crashed = segmentOf("homes.commands-3");
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        int padded = 0;
        try (FileRecords segment = FileRecords.open(live.toFile())) {
            for (int offset = 0; offset < 150; offset++) {
                // Values of zeros must not be taken for padding.
                MemoryRecords batch = batch(offset, random.nextInt(12_000));
                plain.write(Utils.toArray(batch.buffer()));
                segment.append(batch);
                SegmentPadding.renew(segment);
                padded += Files.size(live) > plain.size() ? 1 : 0;

                Files.copy(live, crashed, StandardCopyOption.REPLACE_EXISTING);
                new SegmentRepair(folder, "homes.commands").beforeRecovery();

                assertThat(Arrays.mismatch(Files.readAllBytes(crashed), plain.toByteArray()))
                        .isEqualTo(-1);
            }
        }
        assertThat(padded).isBetween(140, 149);
    }

    @Test
    void damageAndOtherTopicsAreLeftToKafka() throws IOException {
        byte[] record = Utils.toArray(batch(0, 100).buffer());
        Map<Path, byte[]> files = Map.of(
                segmentOf("homes.commands-0"), Bytes.concat(record, new byte[4096], record),
                segmentOf("homes.commands-1"), Bytes.concat(record, Arrays.copyOf(record, 50)),
                segmentOf("homes.commands-old-0"), Bytes.concat(record, new byte[4096]));
        for (Map.Entry<Path, byte[]> file : files.entrySet()) {
            Files.write(file.getKey(), file.getValue());
        }

        new SegmentRepair(folder, "homes.commands").beforeRecovery();

        files.forEach((file, bytes) -> assertThat(file).hasBinaryContent(bytes));
    }

    @ParameterizedTest
    @ValueSource(ints = {6, 7, 8})
    void anOffsetWhoseFirstBytesAPowerCutLeftAsZerosIsRestored(int lostBytes) throws IOException {
        byte[] first = Utils.toArray(batch(0x030200, 100).buffer());
        byte[] whole = Bytes.concat(first, Utils.toArray(batch(0x030201, 100).buffer()));
        byte[] torn = Bytes.concat(whole, new byte[4096]);
        Arrays.fill(torn, first.length, first.length + lostBytes, (byte) 0);
        Path segment = segmentOf("homes.commands-0").resolveSibling("%020d.log".formatted(0x030200));
        Files.write(segment, torn);

        new SegmentRepair(folder, "homes.commands").beforeRecovery();

        assertThat(segment).hasBinaryContent(whole);
    }

    private Path segmentOf(String partition) throws IOException {
        return Files.createDirectory(folder.resolve(partition)).resolve("0".repeat(20) + ".log");
    }

    private static MemoryRecords batch(long offset, int valueBytes) {
        return MemoryRecords.withRecords(offset, Compression.NONE, new SimpleRecord(0, new byte[valueBytes]));
    }
}
