package tidemark.server.node;

import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.Records;

/** Copies and edits the files of a stopped node and its embedded broker. */
public final class KafkaFiles {
    private KafkaFiles() {}

    /** The first segment of a partition, such as {@code tidemark.commands-0}. */
    static Path segment(Path data, String partition) {
        return data.resolve("kafka").resolve(partition).resolve("0".repeat(20) + ".log");
    }

    /** Reads the whole batches of a segment. Iterating over one decompresses its records. */
    static List<RecordBatch> batches(Path segment) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(segment));
        return ImmutableList.copyOf(
                MemoryRecords.readableRecords(bytes.limit(endOfBatches(bytes))).batches());
    }

    /** The open segment of a commands partition may end in zeros. */
    public static int endOfBatches(ByteBuffer bytes) {
        int end = 0;
        while (end + Records.LOG_OVERHEAD <= bytes.limit() && bytes.getInt(end + Records.SIZE_OFFSET) > 0) {
            end += Records.LOG_OVERHEAD + bytes.getInt(end + Records.SIZE_OFFSET);
        }
        return Math.min(end, bytes.limit());
    }

    /** Deletes what the broker has derived from the partition's one segment, and gives the segment. */
    static Path openForEditing(Path data, String partition) throws IOException {
        Path segment = segment(data, partition);
        for (Path file : MoreFiles.listFiles(segment.getParent())) {
            if (file.toString().matches(".*(index|snapshot)")) {
                Files.delete(file);
            }
        }
        return segment;
    }

    static void truncate(Path data, String partition, long length) throws IOException {
        try (FileChannel segment = FileChannel.open(openForEditing(data, partition), WRITE)) {
            segment.truncate(length);
        }
    }

    static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(file -> !file.endsWith("reserve")).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    static void delete(Path folder) throws IOException {
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
