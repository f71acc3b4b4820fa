package tidemark.indexer;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.lucene.store.ByteBuffersDataInput;
import org.apache.lucene.store.ByteBuffersIndexInput;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FilterDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.store.OutputStreamIndexOutput;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a shard's small files in memory until they are committed. Most are merged away before that, and so never cost
 * a system call.
 *
 * <p>Lucene's NRTCachingDirectory is not used because it decides by an estimate of a file's size. Stored fields and
 * temporary files have none, so it writes them to disk. Here a file moves to disk when it outgrows the limit.
 */
final class SmallFileDirectory extends FilterDirectory {
    private static final int MAX_FILE_BYTES = 512 << 10;
    private static final long MAX_BYTES = 4 << 20;
    private static final int BUFFER_BYTES = 512;

    private final BooleanSupplier hasRoom;
    private final Map<String, byte[]> inMemory = new ConcurrentHashMap<>();

    /** The sizes of the files that were ever complete in memory. An open reader keeps those bytes after a commit. */
    private final Map<String, Integer> counted = new ConcurrentHashMap<>();

    private final AtomicLong bytes = new AtomicLong();
    private final AtomicLong temporaryFiles = new AtomicLong();

    /** Wraps a directory on disk. New files go straight there unless the node {@code hasRoom} for more in memory. */
    SmallFileDirectory(Directory disk, BooleanSupplier hasRoom) {
        super(disk);
        this.hasRoom = hasRoom;
    }

    long bytesInMemory() {
        return bytes.get();
    }

    @Override
    public IndexOutput createOutput(String name, IOContext context) throws IOException {
        boolean isLarge = context.mergeInfo() != null && context.mergeInfo().estimatedMergeBytes() > MAX_BYTES;
        return isLarge || bytes.get() > MAX_BYTES || !hasRoom.getAsBoolean()
                ? in.createOutput(name, context)
                : new OutputStreamIndexOutput(name, name, new SpillingStream(name, context), BUFFER_BYTES);
    }

    /** The index writer has deleted any temporary files that an earlier run left, so these names are free. */
    @Override
    public IndexOutput createTempOutput(String prefix, String suffix, IOContext context) throws IOException {
        return createOutput(getTempFileName(prefix, suffix, temporaryFiles.getAndIncrement()), context);
    }

    @Override
    public IndexInput openInput(String name, IOContext context) throws IOException {
        byte[] file = inMemory.get(name);
        return file == null
                ? in.openInput(name, context)
                : new ByteBuffersIndexInput(
                        new ByteBuffersDataInput(List.of(ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN))), name);
    }

    @Override
    public long fileLength(String name) throws IOException {
        byte[] file = inMemory.get(name);
        return file == null ? in.fileLength(name) : file.length;
    }

    @Override
    public synchronized String[] listAll() throws IOException {
        return Stream.concat(Stream.of(in.listAll()), inMemory.keySet().stream())
                .sorted()
                .toArray(String[]::new);
    }

    @Override
    public synchronized void deleteFile(String name) throws IOException {
        uncount(name);
        if (inMemory.remove(name) == null) {
            in.deleteFile(name);
        }
    }

    @Override
    public void sync(Collection<String> names) throws IOException {
        for (String name : names) {
            moveToDisk(name);
        }
        in.sync(names);
    }

    @Override
    public void rename(String source, String destination) throws IOException {
        moveToDisk(source);
        uncount(source);
        in.rename(source, destination);
    }

    private synchronized void moveToDisk(String name) throws IOException {
        byte[] file = inMemory.get(name);
        if (file != null) {
            try (IndexOutput out = in.createOutput(name, IOContext.DEFAULT)) {
                out.writeBytes(file, file.length);
            }
            inMemory.remove(name);
        }
    }

    private void uncount(String name) {
        bytes.addAndGet(-Objects.requireNonNullElse(counted.remove(name), 0));
    }

    /** Writes a file to memory, and from the moment that it is too large, to disk. */
    private final class SpillingStream extends OutputStream {
        private final String name;
        private final IOContext context;
        private ByteArrayOutputStream start = new ByteArrayOutputStream(BUFFER_BYTES);
        private @Nullable IndexOutput onDisk;
        private boolean closed;

        SpillingStream(String name, IOContext context) {
            this.name = name;
            this.context = context;
        }

        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] more, int offset, int length) throws IOException {
            if (onDisk == null && (length > MAX_FILE_BYTES - start.size() || !hasRoom.getAsBoolean())) {
                onDisk = in.createOutput(name, context);
                byte[] written = takeStart();
                onDisk.writeBytes(written, written.length);
            }
            if (onDisk == null) {
                start.write(more, offset, length);
                bytes.addAndGet(length);
            } else {
                onDisk.writeBytes(more, offset, length);
            }
        }

        @Override
        public void close() throws IOException {
            if (onDisk != null) {
                onDisk.close();
            } else if (!closed) {
                counted.put(name, start.size());
                inMemory.put(name, start.toByteArray());
            }
            closed = true;
        }

        private byte[] takeStart() {
            byte[] written = start.toByteArray();
            start = new ByteArrayOutputStream(0);
            bytes.addAndGet(-written.length);
            return written;
        }
    }
}
