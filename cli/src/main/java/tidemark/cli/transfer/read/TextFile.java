package tidemark.cli.transfer.read;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;
import static org.apache.commons.io.ByteOrderMark.UTF_32BE;
import static org.apache.commons.io.ByteOrderMark.UTF_32LE;
import static org.apache.commons.io.ByteOrderMark.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.Charsets;
import org.apache.commons.io.input.BOMInputStream;
import tidemark.cli.client.ClientException;
import tidemark.cli.client.ProgressMeter;

/** A file of text, gzipped or not, which can be read any number of times. A byte-order mark overrides the encoding. */
public record TextFile(Path path, Charset encoding) {
    private static final int HEAD_CHARS = 1 << 20;
    private static final int BUFFER_BYTES = 1 << 16;
    private static final byte[] GZIP = {0x1f, (byte) 0x8b};
    private static final byte[] ZIP = {'P', 'K', 3, 4};

    /**
     * Matches what is trimmed from cells and lines. Concatenating files leaves byte-order marks at the starts of lines.
     */
    static final CharMatcher PADDING = CharMatcher.whitespace().or(CharMatcher.is(ByteOrderMark.UTF_BOM));

    @FunctionalInterface
    public interface Pass {
        void read(RowLimitReader text) throws IOException;
    }

    public long size() throws IOException {
        return Files.size(path);
    }

    /** Runs one pass over the text, and returns a hash of the decompressed bytes that were read. */
    @CanIgnoreReturnValue
    public HashCode read(ProgressMeter meter, Pass pass) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new ClientException(path + " is a folder or a pipe, and import needs a file that it can read twice");
        }
        try (InputStream file = Files.newInputStream(path)) {
            HashingInputStream bytes = new HashingInputStream(Hashing.sha256(), unzipped(meter.watching(file)));
            BOMInputStream content = BOMInputStream.builder()
                    .setInputStream(bytes)
                    .setByteOrderMarks(UTF_8, UTF_16LE, UTF_16BE, UTF_32LE, UTF_32BE)
                    .get();
            Charset charset = Charsets.toCharset(content.getBOMCharsetName(), encoding);
            pass.read(new RowLimitReader(new BufferedReader(new InputStreamReader(content, charset.newDecoder()))));
            return bytes.hash();
        } catch (CharacterCodingException e) {
            throw notInThisEncoding();
        } catch (ZipException | EOFException e) {
            throw new ClientException(path + " is damaged or cut short: " + e.getMessage(), e);
        }
    }

    /** Returns enough of the file's start to detect its layout, cut at a line break if possible. */
    String head() throws IOException {
        CharBuffer chars = CharBuffer.allocate(HEAD_CHARS);
        read(ProgressMeter.HIDDEN, text -> {
            while (chars.hasRemaining() && text.read(chars) >= 0) {}
        });
        String head = chars.flip().toString();
        // UTF-16 without a byte-order mark can be valid UTF-8, but then it contains NUL characters.
        if (head.lines().limit(1).anyMatch(line -> line.indexOf(0) >= 0)) {
            throw notInThisEncoding();
        }
        int lastBreak = Math.max(head.lastIndexOf('\n'), head.lastIndexOf('\r'));
        return head.length() == HEAD_CHARS && lastBreak > 0 ? head.substring(0, lastBreak) : head;
    }

    boolean hasExtension(String... extensions) {
        String name = path.toString().toLowerCase(Locale.ROOT);
        return Stream.of(extensions)
                .anyMatch(ending -> name.endsWith("." + ending) || name.endsWith("." + ending + ".gz"));
    }

    private InputStream unzipped(InputStream file) throws IOException {
        InputStream in = new BufferedInputStream(file, BUFFER_BYTES);
        if (startsWith(in, ZIP)) {
            throw new ClientException(path + " is a workbook or a zip archive: save it as CSV, or unpack it");
        }
        return startsWith(in, GZIP) ? new GZIPInputStream(in, BUFFER_BYTES) : in;
    }

    private static boolean startsWith(InputStream in, byte[] signature) throws IOException {
        in.mark(signature.length);
        byte[] start = in.readNBytes(signature.length);
        in.reset();
        return Arrays.equals(start, signature);
    }

    private ClientException notInThisEncoding() {
        return new ClientException(path + " is not " + encoding
                + " text: name its encoding with --encoding, such as GBK, UTF-16LE or windows-1252");
    }
}
