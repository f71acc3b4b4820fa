package tidemark.api.node;

import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.IteratingCallback;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transport.Action.Kind;

/**
 * The messages that wait to be written to one connection. One frame is written at a time, and takes as many waiting
 * messages as fit. Any thread may call, and no method blocks.
 */
final class SendQueue extends IteratingCallback {
    static final int FRAME_BYTES = 64 * 1024;

    /** The status of a close that follows the answers to all calls that ran. */
    static final int DRAINED = 4000;

    /**
     * A message to send.
     *
     * @param claim is asked just before the first byte is written, and drops the message by returning false
     * @param onRemoved runs once the queue no longer holds the message, whether or not it was written
     */
    record Message(MessageHeader header, byte[] body, BooleanSupplier claim, Runnable onRemoved) {
        Message(int type, long call, byte[] body, Runnable onRemoved) {
            this(new MessageHeader(type, 0, call, body.length), body, () -> true, onRemoved);
        }

        long size() {
            return (long) MessageHeader.BYTES + body.length;
        }
    }

    private final Queue<Message> waiting = new ConcurrentLinkedQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final AtomicBoolean flushScheduled = new AtomicBoolean();
    private volatile @Nullable CoreSession session;
    private volatile boolean closesWhenEmpty;
    private volatile boolean discarded;
    private final AtomicLong framesWritten = new AtomicLong();

    /** How much of the first message's body has been written, or -1 if not even its header has. */
    private int written = -1;

    /** Starts writing. Until then, messages only wait. */
    void start(CoreSession opened) {
        session = opened;
        iterate();
    }

    long waitingBytes() {
        return waitingBytes.get();
    }

    /** Returns a count that grows for as long as the socket takes what is written to it. */
    long framesWritten() {
        return framesWritten.get();
    }

    /** Adds a message, and writes it on this thread unless a write is in progress. */
    void add(Message message) {
        enqueue(message);
        iterate();
    }

    /**
     * Adds the request or the answer of a call. If other small calls are in flight on the connection, their messages may
     * be about to follow, so the write is put off for a moment.
     */
    void add(Message message, Kind kind, int callsInFlight) {
        if (callsInFlight <= 1 || (kind != Kind.READ && kind != Kind.WRITE)) {
            add(message);
            return;
        }
        enqueue(message);
        if (flushScheduled.compareAndSet(false, true)) {
            Thread.startVirtualThread(this::flushAfterOthers);
        }
    }

    /** Closes the connection as {@link #DRAINED} once all waiting messages have been written. */
    void closeWhenEmpty() {
        closesWhenEmpty = true;
        iterate();
    }

    /** Drops the waiting messages, and all that are added later. */
    void discard() {
        discarded = true;
        waiting.forEach(this::remove);
    }

    private void enqueue(Message message) {
        waitingBytes.addAndGet(message.size());
        waiting.add(message);
        if (discarded) {
            discard();
        }
    }

    /**
     * A write to the socket costs more than all the rest of a small call. So the virtual threads that are ready to run go
     * first, and their messages share the write.
     */
    @SuppressWarnings("ThreadPriorityCheck") // The order affects only the speed.
    private void flushAfterOthers() {
        Thread.yield();
        flushScheduled.set(false);
        iterate();
    }

    @Override
    protected Action process() {
        CoreSession open = session;
        if (open == null) {
            return Action.IDLE;
        }
        // This is read first, so that every message that was added before it was set is written before the close.
        boolean closes = closesWhenEmpty;
        while (!discarded && !waiting.isEmpty()) {
            ByteBuffer frame = nextFrame();
            if (frame.hasRemaining()) {
                framesWritten.incrementAndGet();
                open.sendFrame(new Frame(OpCode.BINARY, frame), this, false);
                return Action.SCHEDULED;
            }
        }
        if (closes && !discarded) {
            open.close(DRAINED, "the node is stopping", Callback.NOOP);
            discard();
        }
        return Action.IDLE;
    }

    @Override
    protected void onCompleteFailure(Throwable cause) {
        CoreSession open = session;
        if (open != null) {
            open.abort();
        }
    }

    private ByteBuffer nextFrame() {
        ByteBuffer frame = ByteBuffer.allocate(Math.clamp(waitingBytes.get(), MessageHeader.BYTES, FRAME_BYTES));
        while (frame.remaining() >= MessageHeader.BYTES) {
            Message message = waiting.peek();
            if (message == null || discarded) {
                break;
            }
            if (written < 0) {
                if (!message.claim().getAsBoolean()) {
                    remove(message);
                    continue;
                }
                message.header().write(frame);
                written = 0;
            }
            int length = Math.min(frame.remaining(), message.body().length - written);
            frame.put(message.body(), written, length);
            written += length;
            if (written == message.body().length) {
                written = -1;
                remove(message);
            }
        }
        return frame.flip();
    }

    private void remove(Message message) {
        if (waiting.remove(message)) {
            waitingBytes.addAndGet(-message.size());
            message.onRemoved().run();
        }
    }
}
