package tidemark.server.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_WRITE;

import com.google.common.primitives.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.util.IOUtils;
import tidemark.server.startup.StartupException;

/**
 * The folder that holds everything a node stores. Only the node's operating system user can read its contents. It is
 * locked against other nodes until it is closed or the process ends.
 */
public final class DataFolder implements Closeable {
    private static final String LOCK = "lock";
    private static final String KAFKA = "kafka";
    private static final String ROCKSDB = "rocksdb";
    private static final String LUCENE = "lucene";
    private static final String LOGS = "logs";
    private static final String LIB = "lib";
    private static final List<String> PRIVATE_FOLDERS = List.of(KAFKA, ROCKSDB, LUCENE, LOGS, LIB);
    private static final String MEMBER_ID = "member-id";

    /** Other entries that do not count as another program's files. A file system has {@code lost+found} at its root. */
    private static final List<String> OTHER_ENTRIES = List.of(LOCK, "kafka.new", "reserve", "lost+found");

    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    /** A log's id is the id of its documents changelog topic, in Kafka's text form. */
    private static final Pattern LOG_ID = Pattern.compile("[\\w-]{22}");

    private final Path root;
    private final FileChannel lock;

    private DataFolder(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    /**
     * Creates the folder if it is missing, and denies other users access to it. A folder that is shared with other
     * programs or users keeps its permissions, and only Tidemark's subfolders are made private.
     */
    public static void prepare(Path root) throws StartupException {
        try {
            if (Files.notExists(root)) {
                makePrivate(root);
            }
            List<String> entries = namesIn(root);
            boolean holdsOtherFiles =
                    entries.stream().anyMatch(name -> !PRIVATE_FOLDERS.contains(name) && !OTHER_ENTRIES.contains(name));
            if (!entries.contains(LOCK)) {
                Optional<String> taken =
                        PRIVATE_FOLDERS.stream().filter(entries::contains).findFirst();
                if (holdsOtherFiles && taken.isPresent()) {
                    throw new StartupException(root.resolve(taken.get())
                            + " seems to belong to another program; give Tidemark a folder of its own with --data");
                }
                Files.write(root.resolve(LOCK), new byte[0]);
            }
            // A volume that is mounted for the node often belongs to root, and then only root can change it.
            boolean isOwned = Files.getOwner(root).equals(Files.getOwner(root.resolve(LOCK)));
            if (isOwned
                    && !holdsOtherFiles
                    && !Files.getPosixFilePermissions(root).contains(OTHERS_WRITE)) {
                makePrivate(root);
            }
            for (String name : PRIVATE_FOLDERS) {
                // The broker's folder must exist only if there is an embedded log.
                if (!name.equals(KAFKA) || Files.exists(root.resolve(name))) {
                    makePrivate(root.resolve(name));
                }
            }
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    public static DataFolder lock(Path root) throws StartupException {
        prepare(root);
        try {
            FileChannel lock = FileChannel.open(root.resolve(LOCK), READ, WRITE);
            if (!tryLock(lock)) {
                lock.close();
                throw new StartupException(
                        "another Tidemark is using " + root + "; stop it, or choose another folder with --data");
            }
            return new DataFolder(root, lock);
        } catch (IOException e) {
            throw unusable(root, e);
        }
    }

    /** Creates the folder if it is missing, and lets only its owner use it. */
    public static void makePrivate(Path folder) throws IOException {
        Files.setPosixFilePermissions(Files.createDirectories(folder), PRIVATE);
    }

    public static Path logFile(Path root) {
        return root.resolve(LOGS).resolve("tidemark.log");
    }

    /**
     * Returns the static Kafka group member id of the owner or indexer that uses this folder. The id is stored in the
     * folder, so it lasts as long as the other files do.
     */
    public static String memberIdOf(Path folder) throws IOException {
        Path file = Files.createDirectories(folder).resolve(MEMBER_ID);
        if (Files.notExists(file) || Files.size(file) == 0) {
            Files.writeString(file, UUID.randomUUID().toString());
        }
        return Files.readString(file);
    }

    /**
     * Syncs the member id and Kafka Streams' process id to disk, so that a power cut cannot lose just one of them.
     * Kafka lists a returning member under its first process id, and {@code AbandonedTransactionAborter} aborts the
     * Kafka transactions of any process that is not listed.
     */
    public static void syncOwnerIds(Path folder, String applicationId) throws IOException {
        Path processId = folder.resolve(applicationId).resolve("kafka-streams-process-metadata");
        for (Path file : List.of(folder.resolve(MEMBER_ID), processId)) {
            IOUtils.fsync(file, false);
            IOUtils.fsync(file.getParent(), true);
        }
    }

    /**
     * Returns an id that the next process in this folder will have too, and that no other running process can have. It
     * includes the address and the path, because a folder may have been copied.
     */
    public String nodeId(String host, int port) throws IOException {
        byte[] random = new byte[16];
        if (lock.read(ByteBuffer.wrap(random), 0) < random.length) {
            new SecureRandom().nextBytes(random);
            lock.write(ByteBuffer.wrap(random), 0);
        }
        String place = host + ":" + port + " " + root.toRealPath();
        return UUID.nameUUIDFromBytes(Bytes.concat(random, place.getBytes(UTF_8)))
                .toString();
    }

    public Path kafka() {
        return root.resolve(KAFKA);
    }

    /**
     * Returns the RocksDB folder. It is named after the log that it caches, so that it is never used with another log.
     */
    public Path rocksDb(String logId) {
        return root.resolve(ROCKSDB).resolve(logId);
    }

    public Path lucene(String logId) {
        return root.resolve(LUCENE).resolve(logId);
    }

    /** Returns the ids of the logs for which this folder has RocksDB or Lucene files. */
    public Set<String> cachedLogIds() throws IOException {
        return Stream.concat(namesIn(root.resolve(ROCKSDB)).stream(), namesIn(root.resolve(LUCENE)).stream())
                .filter(LOG_ID.asMatchPredicate())
                .collect(Collectors.toSet());
    }

    public DiskSpaceMonitor watchSpace() throws IOException {
        return new DiskSpaceMonitor(root.resolve("reserve"), List.of(root.resolve("rocksdb"), root.resolve("lucene")));
    }

    /** Returns the folder into which RocksDB and zstd unpack their native libraries. */
    public Path nativeLibraries() {
        return root.resolve(LIB);
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    private static StartupException unusable(Path root, IOException cause) {
        return new StartupException(
                "cannot use " + root + " for data (" + cause + "); choose another with --data", cause);
    }

    private static boolean tryLock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        }
    }
}
