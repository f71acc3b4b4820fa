package tidemark.server.broker;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import org.apache.kafka.common.record.internal.FileRecords;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps zeros after the last record of the segments that {@link DirectLogAppender} writes. A record that overwrites zeros
 * changes neither the file's length nor its blocks, and so is synced in about half the time.
 *
 * <p>Kafka cuts the zeros off when it closes a segment. After a crash it would take them for damage and drop all later
 * segments, so {@link SegmentRepair} removes them before the broker starts.
 */
final class SegmentPadding {
    private static final Logger LOG = LoggerFactory.getLogger(SegmentPadding.class);

    /** A shorter segment is not padded, so that a quiet partition uses no more disk. */
    private static final int MIN_BYTES = 32 << 10;

    private static final int MAX_BYTES = 256 << 10;

    private SegmentPadding() {}

    /** Pads a segment if its records have reached the end of its file. */
    static void renew(FileRecords segment) {
        int length = segment.sizeInBytes();
        try {
            if (length >= MIN_BYTES && segment.channel().size() <= length) {
                // Appending cannot overwrite a record that another thread writes meanwhile.
                Files.write(segment.file().toPath(), new byte[Math.min(length, MAX_BYTES)], StandardOpenOption.APPEND);
            }
        } catch (IOException e) {
            // Padding only saves time. If the disk is full, the next record's own write reports it.
            LOG.debug("Could not pad {}", segment.file(), e);
        }
    }

    /** Cuts off what follows the last batch, if that is padding. Anything but zeros is left for Kafka to judge. */
    static void remove(FileChannel segment, long endOfBatches) throws IOException {
        if (isPaddedFrom(segment, endOfBatches)) {
            segment.truncate(endOfBatches);
        }
    }

    private static boolean isPaddedFrom(FileChannel file, long start) throws IOException {
        long length = file.size() - start;
        if (length <= 0 || length > MAX_BYTES) {
            return false;
        }
        ByteBuffer tail = ByteBuffer.allocate((int) length);
        Utils.readFully(file, tail, start);
        return Arrays.equals(tail.array(), new byte[tail.capacity()]);
    }
}
