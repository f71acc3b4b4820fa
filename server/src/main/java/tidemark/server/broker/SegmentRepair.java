package tidemark.server.broker;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.kafka.common.record.internal.DefaultRecordBatch;
import org.apache.kafka.common.record.internal.Records;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.LogFileUtils;

/**
 * Does for the segments of a topic with {@link SegmentPadding} what Kafka's own recovery leaves undone. Kafka expects a
 * crash to cut a file short. But of a batch that overwrites zeros, a power cut may keep any sectors and lose the others.
 */
final class SegmentRepair {
    private final Path folder;
    private final Pattern partitionName;

    SegmentRepair(Path folder, String topic) {
        this.folder = folder;
        this.partitionName = Pattern.compile(Pattern.quote(topic) + "-\\d+");
    }

    /** Restores torn offsets and removes the padding. Any other damage is left for Kafka to judge. */
    void beforeRecovery() throws IOException {
        for (Path partition : partitions()) {
            for (Path segment : segmentsOf(partition)) {
                try (FileChannel file = FileChannel.open(segment, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                    long end = restoreOffsets(file, LogFileUtils.offsetFromFile(segment.toFile()));
                    SegmentPadding.remove(file, end);
                }
            }
        }
    }

    /**
     * Syncs what recovery has cut off or deleted, which Kafka does not. A second power cut could otherwise bring back a
     * torn batch in a segment that is no longer checked, or the marker of a clean shutdown, with which none is checked.
     */
    void afterRecovery() throws IOException {
        for (Path partition : partitions()) {
            for (Path segment : segmentsOf(partition)) {
                // The running broker may delete a trimmed segment at any time.
                Utils.flushFileIfExists(segment);
            }
            Utils.flushDir(partition);
        }
        Utils.flushDir(folder);
    }

    private List<Path> partitions() throws IOException {
        return MoreFiles.listFiles(folder).stream()
                .filter(child ->
                        partitionName.matcher(child.getFileName().toString()).matches())
                .toList();
    }

    private static List<Path> segmentsOf(Path partition) throws IOException {
        return MoreFiles.listFiles(partition).stream()
                .filter(file -> LogFileUtils.isLogFile(file.toFile()))
                .toList();
    }

    /**
     * A batch starts with its offset, which its checksum does not cover. If only a sector that ends there was lost, Kafka
     * would find a valid batch with too low an offset, and then fail to start or discard acknowledged records.
     *
     * @return the position after the last batch
     */
    private static long restoreOffsets(FileChannel file, long baseOffset) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(DefaultRecordBatch.RECORD_BATCH_OVERHEAD);
        long position = 0;
        long expected = baseOffset;
        while (true) {
            Utils.readFully(file, header.clear(), position);
            if (header.hasRemaining() || header.getInt(Records.SIZE_OFFSET) <= 0) {
                return position;
            }
            long offset = header.getLong(Records.OFFSET_OFFSET);
            if (lacksLeadingBits(offset, expected)) {
                offset = expected;
                Utils.writeFully(file.position(position), ByteBuffer.wrap(Longs.toByteArray(offset)));
            }
            expected = offset + header.getInt(DefaultRecordBatch.LAST_OFFSET_DELTA_OFFSET) + 1;
            position += (long) Records.LOG_OVERHEAD + header.getInt(Records.SIZE_OFFSET);
        }
    }

    /** Whether the two differ, and only in bits above the highest one that {@code found} has. */
    private static boolean lacksLeadingBits(long found, long expected) {
        return found >= 0 && Long.lowestOneBit(found ^ expected) > found;
    }
}
