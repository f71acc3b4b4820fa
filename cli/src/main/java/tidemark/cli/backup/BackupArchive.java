package tidemark.cli.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.common.hash.HashingOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipException;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.ProgressMeter;
import tidemark.core.backup.BackupManifest;
import tidemark.core.log.LogLimits;

/**
 * Reads and writes the backup file. The file is gzipped, and holds a signature, a format version, the manifest, the
 * pages, and a SHA-256 of all that.
 */
public final class BackupArchive {
    private static final byte[] SIGNATURE = "Tidemark backup\n".getBytes(US_ASCII);
    private static final int VERSION = 1;
    private static final int NO_MORE_PAGES = -1;
    private static final int BUFFER_BYTES = 1 << 16;

    private BackupArchive() {}

    /** Writes an archive. Closing it without {@link #finish} leaves an archive that cannot be read. */
    static final class Writer implements Closeable {
        private final OutputStream zipped;
        private final HashingOutputStream hashed;
        private final DataOutputStream out;

        Writer(OutputStream file, BackupManifest manifest) throws IOException {
            zipped = new QuickGzip(file);
            hashed = new HashingOutputStream(Hashing.sha256(), zipped);
            out = new DataOutputStream(hashed);
            out.write(SIGNATURE);
            out.writeInt(VERSION);
            writeSized(manifest.encode());
        }

        void add(int partition, byte[] page) throws IOException {
            out.writeInt(partition);
            writeSized(page);
        }

        void finish() throws IOException {
            out.writeInt(NO_MORE_PAGES);
            zipped.write(hashed.hash().asBytes());
        }

        @Override
        public void close() throws IOException {
            out.close();
        }

        private void writeSized(byte[] bytes) throws IOException {
            out.writeInt(bytes.length);
            out.write(bytes);
        }
    }

    @FunctionalInterface
    public interface Visitor {
        void page(int partition, byte[] page);
    }

    /** The manifest and the checksum of an archive that was read to its end and found intact. */
    public record Contents(byte[] manifest, HashCode checksum) {}

    /**
     * Reads an archive, and passes each page to the visitor. The pages are known to be intact only once this has
     * returned.
     */
    public static Contents read(Path file, ProgressMeter meter, Visitor visitor) throws IOException {
        try (InputStream bytes = Files.newInputStream(file);
                InputStream unzipped = new GZIPInputStream(meter.watching(bytes), BUFFER_BYTES)) {
            HashingInputStream hashed = new HashingInputStream(Hashing.sha256(), unzipped);
            DataInputStream in = new DataInputStream(hashed);
            checkStart(in, file);
            byte[] manifest = readSized(in);
            for (int partition = in.readInt(); partition != NO_MORE_PAGES; partition = in.readInt()) {
                visitor.page(partition, readSized(in));
            }
            HashCode checksum = hashed.hash();
            // Reading one byte past the checksum detects trailing data, and makes gzip verify its own trailer.
            if (!Arrays.equals(checksum.asBytes(), unzipped.readNBytes(checksum.asBytes().length + 1))) {
                throw new ZipException("its checksum does not match");
            }
            return new Contents(manifest, checksum);
        } catch (EOFException e) {
            throw new ClientException(file + " is cut short or damaged", e);
        } catch (ZipException e) {
            throw new ClientException(file + " is damaged, or is no backup: " + e.getMessage(), e);
        }
    }

    private static void checkStart(DataInputStream in, Path file) throws IOException {
        if (!Arrays.equals(in.readNBytes(SIGNATURE.length), SIGNATURE)) {
            throw new ZipException("it does not begin as one");
        }
        int version = in.readInt();
        if (version != VERSION) {
            throw new ClientException(
                    file + " is a backup of format " + version + ", and this build reads format " + VERSION);
        }
    }

    private static byte[] readSized(DataInputStream in) throws IOException {
        int size = in.readInt();
        if (size < 0 || size > LogLimits.MAX_KAFKA_BATCH_BYTES) {
            throw new ZipException("a part claims to have " + size + " bytes");
        }
        byte[] bytes = new byte[size];
        in.readFully(bytes);
        return bytes;
    }

    /** Compresses at the fastest level. The default level is three times slower, for a file that is little smaller. */
    private static final class QuickGzip extends GZIPOutputStream {
        QuickGzip(OutputStream out) throws IOException {
            super(out, BUFFER_BYTES);
            def.setLevel(Deflater.BEST_SPEED);
        }
    }
}
