package tidemark.api.redis.wire;

import com.google.common.primitives.Longs;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import tidemark.core.keys.KeyLimits;

/**
 * Reads Redis commands, as RESP arrays or inline. It allocates memory only for bytes that have arrived. Only one thread
 * may use it.
 */
public final class RequestReader {
    /** How large a command may be. */
    public record Limits(int words, int stringBytes, int commandBytes) {
        public static final Limits FULL =
                new Limits(KeyLimits.MAX_WORDS, KeyLimits.MAX_STRING_BYTES, KeyLimits.MAX_REQUEST_BYTES);
        public static final Limits BEFORE_AUTHENTICATION = new Limits(10, 16 << 10, 20 << 10);
    }

    /** One command. If it is not whole, it was skipped for lack of memory, and {@code words} holds at most its name. */
    public record Request(List<byte[]> words, boolean isWhole) {}

    /** Runs whenever all received input has been consumed, which is the moment to answer a pipeline. */
    public interface Pause {
        void run() throws IOException;
    }

    /** Charges what the reader holds to the memory budget. */
    public interface Memory {
        /** Charges bytes that have been read. Their commands are parsed before the next pause. */
        void chargeRead(int bytes);

        /** Charges bytes that need not be read yet, and returns false if there is no room for them. */
        boolean admitReadAhead(int bytes);

        /** Says whether the command that is arriving may hold this much heap. */
        boolean admitPart(long bytes);

        /** Says whether a command of this size, which has arrived, may run. */
        boolean admitCommand(long bytes);
    }

    private static final byte[] NO_BYTES = new byte[0];
    private static final int MAX_LINE_BYTES = 64 << 10;
    private static final int BYTES_PER_WORD = 8;
    private static final int HEAP_PER_WORD = 32;
    private static final int IDLE_BUFFER_BYTES = 1 << 10;
    private static final int MAX_BUFFER_BYTES = 32 << 10;

    private final InputStream in;
    private final Pause pause;
    private final Memory memory;

    /** This is the only buffer that a connection holds while it waits for its client. */
    private final byte[] idleBuffer = new byte[IDLE_BUFFER_BYTES];

    private byte[] buffer = idleBuffer;
    private int position;
    private int end;

    /** The heap that the finished words of the arriving command take. */
    private long held;

    public RequestReader(InputStream in, Pause pause, Memory memory) {
        this.in = in;
        this.pause = pause;
        this.memory = memory;
    }

    /**
     * Returns the next command. If it is whole, it has at least one word.
     *
     * @throws EOFException if the client has closed its side of the connection
     */
    public Request next(Limits limits) throws IOException {
        Request request;
        do {
            fill();
            held = 0;
            request = buffer[position] == '*' ? array(limits) : inline();
        } while (request.isWhole() && request.words().isEmpty());
        return request;
    }

    private Request inline() throws IOException {
        String line = line("too big inline request");
        return request(new ArrayList<>(InlineCommand.split(line)), memory.admitCommand(line.length()));
    }

    private Request array(Limits limits) throws IOException {
        position++;
        long count = length(Long.MIN_VALUE, limits.words(), "invalid multibulk length");
        List<byte[]> words = new ArrayList<>();
        boolean fits = true;
        long bytes = 0;
        for (long read = 0; read < count; read++) {
            int length = announcedLength(limits);
            bytes += length;
            if (bytes > limits.commandBytes()) {
                throw new ProtocolException("a command may not be larger than " + limits.commandBytes() + " bytes");
            }
            if (fits) {
                fits = readWord(length, words);
            } else {
                skip(length);
            }
            if (read() != '\r' || read() != '\n') {
                throw new ProtocolException("a string does not end where its length says");
            }
        }
        return request(words, memory.admitCommand(fits ? bytes + words.size() * (long) BYTES_PER_WORD : 0) && fits);
    }

    private static Request request(List<byte[]> words, boolean isWhole) {
        if (!isWhole) {
            keepOnlyName(words);
        }
        return new Request(words, isWhole);
    }

    private static void keepOnlyName(List<byte[]> words) {
        words.subList(Math.min(1, words.size()), words.size()).clear();
        words.removeIf(name -> name.length > IDLE_BUFFER_BYTES);
    }

    private int announcedLength(Limits limits) throws IOException {
        int marker = read();
        if (marker != '$') {
            throw new ProtocolException("expected '$', got '" + (char) marker + "'");
        }
        return (int) length(0, limits.stringBytes(), "invalid bulk length");
    }

    private long length(long min, long max, String errorMessage) throws IOException {
        Long length = Longs.tryParse(line(errorMessage));
        if (length == null || length < min || length > max) {
            throw new ProtocolException(errorMessage);
        }
        return length;
    }

    /** Reads a line, with one character for each byte. */
    private String line(String errorMessage) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int letter = read(); letter != '\n'; letter = read()) {
            if (line.length() == MAX_LINE_BYTES) {
                throw new ProtocolException(errorMessage);
            }
            if (line.length() == IDLE_BUFFER_BYTES && !memory.admitPart(held + 2 * MAX_LINE_BYTES)) {
                throw new ProtocolException("the node has no memory left for a line this long");
            }
            line.append((char) letter);
        }
        return !line.isEmpty() && line.charAt(line.length() - 1) == '\r'
                ? line.substring(0, line.length() - 1)
                : line.toString();
    }

    /**
     * Adds the next word to the list. If there is no memory for it, skips it, drops all but the command's name and
     * returns false.
     */
    private boolean readWord(int length, List<byte[]> words) throws IOException {
        byte[] word = NO_BYTES;
        int done = 0;
        do {
            fill();
            if (done == word.length) {
                int size = Math.min(length, Math.max(2 * done, done + end - position));
                if (!memory.admitPart(held + size + HEAP_PER_WORD)) {
                    keepOnlyName(words);
                    held = 0;
                    skip(length - done);
                    return false;
                }
                word = Arrays.copyOf(word, size);
            }
            int part = Math.min(word.length - done, end - position);
            System.arraycopy(buffer, position, word, done, part);
            position += part;
            done += part;
        } while (done < length);
        words.add(word);
        held += length + HEAP_PER_WORD;
        return true;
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
        if (position < end) {
            return;
        }
        buffer = idleBuffer;
        pause.run();
        position = 0;
        end = in.read(buffer);
        if (end < 0) {
            throw new EOFException();
        }
        memory.chargeRead(end);
        int waiting = end < buffer.length ? 0 : Math.min(in.available(), MAX_BUFFER_BYTES - end);
        if (waiting > 0 && memory.admitReadAhead(waiting)) {
            buffer = Arrays.copyOf(buffer, end + waiting);
            end += in.readNBytes(buffer, end, waiting);
        }
    }
}
