package tidemark.api.redis.wire;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tidemark.core.keys.RedisReply;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/**
 * Buffers the replies to one client, and charges them to the node's memory budget until they are written. It writes
 * them on its own thread, because a client may send a whole pipeline before it reads anything.
 *
 * <p>Only the connection's thread may call its methods. A wait fails if the client reads nothing for too long, or if
 * writing has failed. The caller closes the stream, which ends any write.
 */
public final class ClientOutputBuffer implements AutoCloseable {
    private static final int MAX_UNREAD_BYTES = 64 << 20;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int GATHERED_BYTES = 8 << 10;
    private static final int HEAP_PER_CHUNK = 32;

    /** A reply this small is never refused, because the error would take as much memory. */
    private static final int NEVER_REFUSED_BYTES = 128;

    private static final Duration READ_TIMEOUT = Duration.ofSeconds(30);

    /** The budget is polled, because it does not signal when it has room again. */
    private static final Duration BUDGET_POLL_INTERVAL = Duration.ofMillis(500);

    private final MemoryBudget budget;
    private final Runnable disconnect;
    private final Encoded encoded = new Encoded();
    private final Thread writer;

    /** Guards all the fields below. */
    private final Lock lock = new ReentrantLock();

    private final Condition queued = lock.newCondition();
    private final Condition written = lock.newCondition();
    private final MemoryBudget.Reservation memory;
    private final Deque<byte[]> chunks = new ArrayDeque<>(2);
    private SlowClients.@Nullable Wait wait;
    private long unreadBytes;
    private long chunksWritten;
    private boolean broken;

    /** Starts the writer. {@code disconnect} is called if the client reads slowly while others need the memory. */
    public ClientOutputBuffer(OutputStream client, MemoryBudget budget, Runnable disconnect) {
        this.budget = budget;
        this.memory = budget.newReservation();
        this.disconnect = disconnect;
        writer = Thread.ofVirtual().name("redis-writer").start(() -> writeTo(client));
    }

    /** Says whether there is memory for a reply that may be replaced by an error. */
    public boolean hasRoomFor(RedisReply reply) {
        long bytes = RedisReply.weight(reply);
        if (bytes <= NEVER_REFUSED_BYTES) {
            return true;
        }
        lock.lock();
        try {
            // A client that leaves replies unread may not use the part of the budget that is reserved for small
            // requests.
            return unreadBytes < GATHERED_BYTES ? budget.hasRoomFor(bytes) : budget.hasRoomForLargeWork(bytes);
        } finally {
            lock.unlock();
        }
    }

    /** Adds a reply without waiting, so that the caller never holds replies that are not charged to the budget. */
    public void add(RedisReply reply, RespVersion protocol) throws IOException {
        protocol.write(reply, encoded);
    }

    public void send() throws IOException {
        encoded.flush();
    }

    /** Waits while the client has replies to read, and they are too many or the node is short of memory. */
    public void awaitRoom() throws IOException {
        await(() -> unreadBytes == 0 || (unreadBytes < MAX_UNREAD_BYTES && !budget.isUnderPressure()));
    }

    /** Waits until all is written, for as long as the client keeps reading. */
    public void sendAndWait() throws IOException {
        send();
        await(() -> unreadBytes == 0);
    }

    @Override
    public void close() throws IOException {
        try {
            sendAndWait();
        } finally {
            writer.interrupt();
            discardAll();
        }
    }

    private void await(BooleanSupplier isReady) throws IOException {
        lock.lock();
        try {
            for (long idlePolls = 0; !broken && !isReady.getAsBoolean(); ) {
                long before = chunksWritten;
                boolean unused = written.await(BUDGET_POLL_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
                idlePolls = chunksWritten == before ? idlePolls + 1 : 0;
                if (idlePolls >= READ_TIMEOUT.dividedBy(BUDGET_POLL_INTERVAL)) {
                    discardAll();
                }
            }
            requireUnbroken();
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        } finally {
            lock.unlock();
        }
    }

    private void requireUnbroken() throws IOException {
        if (broken) {
            throw new IOException("the client does not read its replies");
        }
    }

    private void enqueue(byte[] chunk) throws IOException {
        lock.lock();
        try {
            requireUnbroken();
            chunks.add(chunk);
            setUnread(unreadBytes + chunk.length + HEAP_PER_CHUNK);
            queued.signal();
        } finally {
            lock.unlock();
        }
    }

    private void writeTo(OutputStream client) {
        try {
            while (true) {
                client.write(awaitChunk());
                removeWrittenChunk();
            }
        } catch (IOException | InterruptedException ended) {
            discardAll();
        }
    }

    private byte[] awaitChunk() throws InterruptedException {
        lock.lock();
        try {
            while (chunks.isEmpty()) {
                queued.await();
            }
            return chunks.getFirst();
        } finally {
            lock.unlock();
        }
    }

    private void removeWrittenChunk() {
        lock.lock();
        try {
            if (!broken) {
                chunksWritten++;
                setUnread(unreadBytes - chunks.removeFirst().length - HEAP_PER_CHUNK);
                written.signal();
            }
        } finally {
            lock.unlock();
        }
    }

    private void discardAll() {
        lock.lock();
        try {
            broken = true;
            chunks.clear();
            setUnread(0);
            written.signal();
        } finally {
            lock.unlock();
        }
    }

    private void setUnread(long bytes) {
        unreadBytes = bytes;
        memory.resize(bytes);
        if (bytes > 0 && wait == null) {
            wait = memory.awaitClient(disconnect);
        } else if (bytes == 0 && wait != null) {
            wait.close();
            wait = null;
        }
    }

    /** Gathers small replies into one chunk, and cuts large ones into several. It keeps no buffer while it is idle. */
    private final class Encoded extends OutputStream {
        private ByteArrayOutputStream gathered = new ByteArrayOutputStream();

        @Override
        public void write(int letter) {
            gathered.write(letter);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (gathered.size() + length > GATHERED_BYTES) {
                flush();
            }
            if (length <= GATHERED_BYTES) {
                gathered.write(bytes, offset, length);
                return;
            }
            for (int from = offset; from < offset + length; from += CHUNK_BYTES) {
                enqueue(Arrays.copyOfRange(bytes, from, Math.min(from + CHUNK_BYTES, offset + length)));
            }
        }

        @Override
        public void flush() throws IOException {
            if (gathered.size() > 0) {
                byte[] chunk = gathered.toByteArray();
                gathered = new ByteArrayOutputStream();
                enqueue(chunk);
            }
        }
    }
}
