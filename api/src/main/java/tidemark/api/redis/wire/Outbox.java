package tidemark.api.redis.wire;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import tidemark.core.keys.Reply;
import tidemark.core.memory.MemoryBudget;

/**
 * Replies on their way to one client. A thread of its own writes them, since a client may send a whole pipeline before
 * it reads anything. One other thread adds, sends and closes. It is held back while too much is unread, by this client or
 * by all, and fails if the client then reads nothing for too long, or writing has failed. The owner closes the stream,
 * which ends any write.
 */
public final class Outbox implements AutoCloseable {
    private static final int MAX_UNREAD_BYTES = 64 << 20;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private record Chunk(byte[] bytes, MemoryBudget.Reservation heap) {}

    private final MemoryBudget heap;
    private final BlockingQueue<Chunk> chunks = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(MAX_UNREAD_BYTES);
    private final OutputStream buffer = new BufferedOutputStream(new Chunks(), 8 << 10);
    private final Thread writer;
    private volatile boolean broken;

    /** Up to a chunk costs nothing of the budget, so small replies get through whatever other clients do. */
    public Outbox(OutputStream client, MemoryBudget heap) {
        this.heap = heap;
        writer = Thread.ofVirtual().name("redis-writer").start(() -> writeTo(client));
    }

    public void add(Reply reply, Protocol protocol) throws IOException {
        protocol.write(reply, buffer);
    }

    public void send() throws IOException {
        buffer.flush();
    }

    /** Waits until all is written, for as long as the client keeps reading. */
    public void sendAndWait() throws IOException {
        send();
        awaitWritten();
    }

    @Override
    public void close() throws IOException {
        try {
            sendAndWait();
        } finally {
            writer.interrupt();
            for (Chunk unsent = chunks.poll(); unsent != null; unsent = chunks.poll()) {
                unsent.heap().close();
            }
        }
    }

    private void enqueue(byte[] bytes) throws IOException {
        boolean isFree = MAX_UNREAD_BYTES - room.availablePermits() < CHUNK_BYTES;
        MemoryBudget.Reservation share = heap.newReservation();
        if (!isFree && !share.tryGrowTo(bytes.length)) {
            awaitWritten();
        }
        // Queued first, so that closing finds its share if the wait fails.
        chunks.add(new Chunk(bytes, share));
        reserve(bytes.length);
    }

    private void awaitWritten() throws IOException {
        for (int left = MAX_UNREAD_BYTES; left > 0; left -= CHUNK_BYTES) {
            reserve(CHUNK_BYTES);
        }
        room.release(MAX_UNREAD_BYTES);
    }

    private void reserve(int bytes) throws IOException {
        if (broken || !Uninterruptibles.tryAcquireUninterruptibly(room, bytes, PATIENCE)) {
            broken = true;
            throw new IOException("the client does not read its replies");
        }
    }

    private void writeTo(OutputStream client) {
        try {
            while (true) {
                Chunk chunk = chunks.take();
                try (MemoryBudget.Reservation untilWritten = chunk.heap()) {
                    client.write(chunk.bytes());
                }
                room.release(chunk.bytes().length);
            }
        } catch (IOException | InterruptedException ended) {
            broken = true;
            room.release(MAX_UNREAD_BYTES);
        }
    }

    private final class Chunks extends OutputStream {
        @Override
        public void write(int letter) throws IOException {
            write(new byte[] {(byte) letter});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            for (int from = offset; from < offset + length; from += CHUNK_BYTES) {
                enqueue(Arrays.copyOfRange(bytes, from, Math.min(from + CHUNK_BYTES, offset + length)));
            }
        }
    }
}
