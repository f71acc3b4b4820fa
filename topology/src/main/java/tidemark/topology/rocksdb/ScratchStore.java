package tidemark.topology.rocksdb;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;
import tidemark.topology.state.Store;

/** A store with no changelog, for state that may not fit in memory. It starts empty, and closing deletes it. */
public final class ScratchStore implements Store, Closeable {
    private final Path folder;
    private final Options options = new Options().setCreateIfMissing(true);
    private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    private final RocksDB database;

    public ScratchStore(Path folder) throws IOException {
        this.folder = folder;
        // A crash may have left an earlier one.
        MoreFiles.deleteDirectoryContents(Files.createDirectories(folder), RecursiveDeleteOption.ALLOW_INSECURE);
        try {
            database = RocksDB.open(options, folder.toString());
        } catch (RocksDBException e) {
            throw new IOException(e);
        }
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return database.get(key);
        } catch (RocksDBException e) {
            throw new UncheckedIOException(new IOException(e));
        }
    }

    @Override
    public void put(byte[] key, byte @Nullable [] value) {
        try {
            if (value == null) {
                database.delete(unlogged, key);
            } else {
                database.put(unlogged, key, value);
            }
        } catch (RocksDBException e) {
            throw new UncheckedIOException(new IOException(e));
        }
    }

    @Override
    public List<Entry> scan(byte[] prefix, byte[] from, ScanLimit limit) {
        List<Entry> found = new ArrayList<>();
        long bytes = 0;
        try (RocksIterator entries = database.newIterator()) {
            for (entries.seek(from);
                    entries.isValid() && found.size() < limit.entries() && bytes < limit.bytes();
                    entries.next()) {
                byte[] key = entries.key();
                if (!Arrays.equals(prefix, 0, prefix.length, key, 0, Math.min(key.length, prefix.length))) {
                    break;
                }
                found.add(new Entry(key, entries.value()));
                bytes += found.getLast().value().length;
            }
            entries.status();
        } catch (RocksDBException e) {
            throw new UncheckedIOException(new IOException(e));
        }
        return found;
    }

    @Override
    public void close() throws IOException {
        database.close();
        unlogged.close();
        options.close();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
