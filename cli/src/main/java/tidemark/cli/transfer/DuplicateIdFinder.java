package tidemark.cli.transfer;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.io.Closer;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Finds the rows that replaced an earlier row of the same file. The ids of a large file do not fit the heap, so they are
 * spread over temporary files by hash, and compared one file at a time. One thread at a time may call.
 */
final class DuplicateIdFinder implements Closeable {
    private static final int BUCKETS = 127;
    private static final int MAX_LISTED = 100;

    record Repeat(long line, long earlierLine) {}

    /**
     * The number of replaced rows, and the first few of them by line.
     *
     * @param first the repeats with the lowest line numbers
     */
    record Found(long count, List<Repeat> first) {}

    private static final class Bucket {
        private final FileChannel file;
        private final DataOutputStream out;
        private long rows;

        Bucket(FileChannel file) {
            this.file = file;
            this.out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
        }
    }

    private final Map<Integer, Bucket> buckets = new HashMap<>();
    private final Closer files = Closer.create();

    /**
     * Records a row that was written.
     *
     * @param replaced whether it replaced a document; a row with the same id but another routing may not have
     */
    void add(String id, long line, boolean replaced) {
        try {
            Bucket bucket = bucketOf(id);
            bucket.out.writeUTF(id);
            bucket.out.writeLong(line);
            bucket.out.writeBoolean(replaced);
            bucket.rows++;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Finds the repeated ids. No row may be added after this. */
    Found find() throws IOException {
        Comparator<Repeat> byLine = Comparator.comparingLong(Repeat::line);
        Queue<Repeat> first = new PriorityQueue<>(byLine.reversed());
        long count = 0;
        for (Bucket bucket : buckets.values()) {
            bucket.out.flush();
            DataInputStream in =
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(bucket.file.position(0))));
            Map<String, Long> lines = new HashMap<>();
            for (long row = 0; row < bucket.rows; row++) {
                String id = in.readUTF();
                long line = in.readLong();
                Long earlier = lines.put(id, line);
                if (in.readBoolean() && earlier != null) {
                    count++;
                    first.add(new Repeat(line, earlier));
                    if (first.size() > MAX_LISTED) {
                        first.remove();
                    }
                }
            }
        }
        return new Found(count, first.stream().sorted(byLine).toList());
    }

    @Override
    public void close() throws IOException {
        files.close();
    }

    private Bucket bucketOf(String id) throws IOException {
        int number = Math.floorMod(id.hashCode(), BUCKETS);
        Bucket bucket = buckets.get(number);
        if (bucket == null) {
            bucket = new Bucket(files.register(
                    FileChannel.open(Files.createTempFile("tidemark-ids", ""), READ, WRITE, DELETE_ON_CLOSE)));
            buckets.put(number, bucket);
        }
        return bucket;
    }
}
