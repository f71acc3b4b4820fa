package tidemark.api.redis.wire;

import com.google.common.primitives.Longs;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import tidemark.core.keys.KeyLimits;

/** Reads commands, as arrays of strings or inline. It takes memory only for bytes that have arrived. For one thread. */
public final class RequestReader {
    /** How large a command may be. */
    public record Limits(int words, int stringBytes, int commandBytes) {
        public static final Limits FULL =
                new Limits(KeyLimits.MAX_WORDS, KeyLimits.MAX_STRING_BYTES, KeyLimits.MAX_REQUEST_BYTES);
        public static final Limits BEFORE_AUTHENTICATION = new Limits(10, 16 << 10, 20 << 10);
    }

    /** One that is not whole was passed over for lack of room, and has at most its name for words. */
    public record Request(List<byte[]> words, boolean isWhole) {}

    /** Runs whenever all that has arrived is used up: the moment to answer a pipeline. */
    public interface Pause {
        void run() throws IOException;
    }

    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final int BYTES_PER_WORD = 8;

    private final InputStream in;
    private final Pause pause;
    private final LongPredicate hasRoom;
    private final byte[] buffer = new byte[32 << 10];
    private int position;
    private int end;

    /** {@code hasRoom} is asked, before each word is read, whether the command may grow to that many bytes. */
    public RequestReader(InputStream in, Pause pause, LongPredicate hasRoom) {
        this.hasRoom = hasRoom;
        this.in = in;
        this.pause = pause;
    }

    /**
     * The next command. If it is whole, it has at least one word.
     *
     * @throws EOFException when the client has no more to say
     */
    public Request next(Limits limits) throws IOException {
        Request request;
        do {
            fill();
            request = buffer[position] == '*'
                    ? array(limits)
                    : new Request(InlineCommand.split(line("too big inline request")), true);
        } while (request.isWhole() && request.words().isEmpty());
        return request;
    }

    private Request array(Limits limits) throws IOException {
        position++;
        long count = length(Long.MIN_VALUE, limits.words(), "invalid multibulk length");
        List<byte[]> words = new ArrayList<>();
        boolean fits = true;
        for (long read = 0, bytes = 0; read < count; read++) {
            int length = announcedLength(limits);
            bytes += length;
            if (bytes > limits.commandBytes()) {
                throw new ProtocolException("a command may not be larger than " + limits.commandBytes() + " bytes");
            }
            fits = fits && hasRoom.test(bytes + read * BYTES_PER_WORD);
            if (fits) {
                words.add(bytes(length));
            } else {
                words.subList(Math.min(1, words.size()), words.size()).clear();
                skip(length);
            }
            if (read() != '\r' || read() != '\n') {
                throw new ProtocolException("a string does not end where its length says");
            }
        }
        return new Request(words, fits);
    }

    private int announcedLength(Limits limits) throws IOException {
        int marker = read();
        if (marker != '$') {
            throw new ProtocolException("expected '$', got '" + (char) marker + "'");
        }
        return (int) length(0, limits.stringBytes(), "invalid bulk length");
    }

    private long length(long least, long most, String complaint) throws IOException {
        Long length = Longs.tryParse(line(complaint));
        if (length == null || length < least || length > most) {
            throw new ProtocolException(complaint);
        }
        return length;
    }

    /** Each character stands for one byte. */
    private String line(String complaint) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int letter = read(); letter != '\n'; letter = read()) {
            if (line.length() == MAX_LINE_BYTES) {
                throw new ProtocolException(complaint);
            }
            line.append((char) letter);
        }
        return !line.isEmpty() && line.charAt(line.length() - 1) == '\r'
                ? line.substring(0, line.length() - 1)
                : line.toString();
    }

    private byte[] bytes(int length) throws IOException {
        byte[] bytes = new byte[Math.min(length, buffer.length)];
        for (int done = 0; done < length; ) {
            fill();
            if (done == bytes.length) {
                bytes = Arrays.copyOf(bytes, Math.min(length, 2 * done));
            }
            int part = Math.min(bytes.length - done, end - position);
            System.arraycopy(buffer, position, bytes, done, part);
            position += part;
            done += part;
        }
        return bytes;
    }

    private void skip(int length) throws IOException {
        for (int left = length; left > 0; ) {
            fill();
            int part = Math.min(left, end - position);
            position += part;
            left -= part;
        }
    }

    private int read() throws IOException {
        fill();
        return Byte.toUnsignedInt(buffer[position++]);
    }

    private void fill() throws IOException {
        if (position == end) {
            pause.run();
            position = 0;
            end = in.read(buffer);
            if (end < 0) {
                throw new EOFException();
            }
        }
    }
}
