package tidemark.server.node;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** The folder that holds all that a node stores. It is locked against other nodes until closed, or the process ends. */
public final class DataFolder implements Closeable {
    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataFolder lock(Path root) throws StartupException {
        try {
            FileChannel lock = FileChannel.open(Files.createDirectories(root).resolve("lock"), CREATE, WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw new StartupException(
                        "another Tidemark is using " + root + "; stop it, or choose another folder with --data");
            }
            return new DataFolder(root, lock);
        } catch (IOException e) {
            throw new StartupException("cannot use " + root + " for data (" + e + "); choose another with --data", e);
        }
    }

    public static Path logFile(Path root) {
        return root.resolve("logs").resolve("tidemark.log");
    }

    /** A name for the member of a Kafka group that keeps its files in this folder; it lasts as long as they do. */
    static String memberIdOf(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).resolve("member-id");
        if (Files.notExists(file) || Files.size(file) == 0) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        return Files.readString(file);
    }

    Path kafka() {
        return root.resolve("kafka");
    }

    /** Named after the log that it is a cache of, so that it can never be taken for the cache of another. */
    Path rocksDb(String logId) {
        return root.resolve("rocksdb").resolve(logId);
    }

    Path lucene(String logId) {
        return root.resolve("lucene").resolve(logId);
    }

    DiskSpace watchSpace(String logId) throws IOException {
        return new DiskSpace(root.resolve("reserve"), List.of(rocksDb(logId), lucene(logId)));
    }

    /** Where RocksDB unpacks its library. */
    Path nativeLibraries() throws IOException {
        return Files.createDirectories(root.resolve("lib"));
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }
}
