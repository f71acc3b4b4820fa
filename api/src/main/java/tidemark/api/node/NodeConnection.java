package tidemark.api.node;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CloseStatus;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.FrameHandler;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;

/**
 * What the two ends of a connection between nodes share. The binary frames of the WebSocket form one stream of bytes,
 * which this class splits into messages. Jetty delivers one frame at a time, on a network thread that must not block.
 */
abstract class NodeConnection implements FrameHandler {
    static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(10);

    /** This is a little more than the largest body of a REST request. */
    static final int MAX_REQUEST_BYTES = 128 << 20;

    static final int MAX_RESPONSE_BYTES = 1 << 30;
    static final byte[] NO_BYTES = new byte[0];

    private static final int MAX_HANDSHAKE_BYTES = 1024;

    /** After reading this much, a connection gives the network thread back, so that it cannot starve the others. */
    private static final int BYTES_PER_TURN = 256 * 1024;

    /** Takes the body of one message. Exactly one of its methods is called. */
    interface Receiver {
        void receive(byte[] body);

        /** Frees what was reserved for a body that will never be complete. */
        default void abandon() {}
    }

    final SendQueue sendQueue = new SendQueue();

    private final AtomicBoolean closed = new AtomicBoolean();
    private final AtomicReference<@Nullable Receiver> receiver = new AtomicReference<>();
    private final AtomicLong framesRead = new AtomicLong();
    private final AtomicBoolean sendingPong = new AtomicBoolean();
    private volatile @Nullable CoreSession session;
    private volatile boolean established;

    private final ByteBuffer headerBytes = ByteBuffer.allocate(MessageHeader.BYTES);
    private byte @Nullable [] body;
    private int missingBytes;
    private int bytesThisTurn;

    /** Runs when the WebSocket is open, before any message is read. */
    abstract void onConnected(CoreSession opened);

    abstract void onHandshake(int type, byte[] message, CoreSession opened);

    /** Decides from its header whether a message that follows the handshake is read. Null skips it. */
    abstract @Nullable Receiver admit(MessageHeader header);

    /**
     * Runs once, on any thread, when the connection has ended.
     *
     * @param drained whether the callee has said that it answered every call that it ran
     */
    abstract void onEnded(String reason, boolean drained);

    final boolean isEstablished() {
        return established;
    }

    final boolean isClosed() {
        return closed.get();
    }

    final long framesRead() {
        return framesRead.get();
    }

    /** Ends the handshake, and lets the waiting messages go. */
    final void establish(CoreSession opened) {
        established = true;
        sendQueue.start(opened);
    }

    final void limitHandshakeTime() {
        CompletableFuture.delayedExecutor(HANDSHAKE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                .execute(() -> {
                    if (!established) {
                        abort("the handshake took too long");
                    }
                });
    }

    static void sendHandshake(CoreSession opened, int type, byte[] message, Callback whenSent) {
        ByteBuffer frame = ByteBuffer.allocate(MessageHeader.BYTES + message.length);
        new MessageHeader(type, 0, 0, message.length).write(frame);
        opened.sendFrame(new Frame(OpCode.BINARY, frame.put(message).flip()), whenSent, false);
    }

    /** Closes the connection without waiting for the other side. Any thread may call. */
    final void abort(String reason) {
        end(reason, false);
        CoreSession open = session;
        if (open != null) {
            open.abort();
        }
    }

    @Override
    public final void onOpen(CoreSession opened, Callback callback) {
        opened.setAutoFragment(true);
        opened.setMaxFrameSize(SendQueue.FRAME_BYTES);
        session = opened;
        callback.succeeded();
        if (isClosed()) {
            opened.abort();
        } else {
            onConnected(opened);
            demand(opened);
        }
    }

    @Override
    public final void onFrame(Frame frame, Callback callback) {
        CoreSession open = session;
        if (frame.getOpCode() == OpCode.CLOSE || open == null) {
            callback.succeeded();
            return;
        }
        framesRead.incrementAndGet();
        bytesThisTurn += MessageHeader.BYTES + frame.getPayloadLength();
        if (frame.isDataFrame() && frame.hasPayload()) {
            read(frame.getPayload(), open);
        }
        // A ping may wait long behind a large message, so reading one is acknowledged without being asked.
        if (frame.getOpCode() == OpCode.PING || bytesThisTurn >= BYTES_PER_TURN) {
            sendPong(open);
        }
        callback.succeeded();
        if (bytesThisTurn < BYTES_PER_TURN) {
            demand(open);
        } else {
            bytesThisTurn = 0;
            open.getWebSocketComponents().getExecutor().execute(() -> demand(open));
        }
    }

    @Override
    public final void onError(Throwable cause, Callback callback) {
        end(cause.toString(), false);
        callback.succeeded();
    }

    @Override
    public final void onClosed(CloseStatus status, Callback callback) {
        end("the connection was closed", status.getCode() == SendQueue.DRAINED);
        callback.succeeded();
    }

    /** Tells the other side that this one is reading. At most one pong waits, even if the other side never reads. */
    final void sendPong(CoreSession open) {
        if (established && sendingPong.compareAndSet(false, true)) {
            open.sendFrame(new Frame(OpCode.PONG), Callback.from(() -> sendingPong.set(false)), false);
        }
    }

    private void demand(CoreSession open) {
        if (!isClosed()) {
            open.demand();
        }
    }

    private void end(String reason, boolean drained) {
        if (closed.compareAndSet(false, true)) {
            onEnded(reason, drained);
            sendQueue.discard();
            abandonMessage();
        }
    }

    private void abandonMessage() {
        Receiver unfinished = receiver.getAndSet(null);
        if (unfinished != null) {
            unfinished.abandon();
        }
    }

    private void read(ByteBuffer bytes, CoreSession open) {
        while (bytes.hasRemaining() && !isClosed()) {
            if (headerBytes.hasRemaining()) {
                while (headerBytes.hasRemaining() && bytes.hasRemaining()) {
                    headerBytes.put(bytes.get());
                }
                if (headerBytes.hasRemaining()) {
                    return;
                }
                begin(MessageHeader.read(headerBytes.flip()), open);
            }
            int length = Math.min(missingBytes, bytes.remaining());
            if (body == null) {
                bytes.position(bytes.position() + length);
            } else {
                bytes.get(body, body.length - missingBytes, length);
            }
            missingBytes -= length;
            if (missingBytes == 0) {
                finish();
            }
        }
    }

    private void begin(MessageHeader header, CoreSession open) {
        if (header.length() < 0 || header.length() > maxLengthOf(header.type())) {
            abort("a message of " + header.length() + " bytes is too long");
            return;
        }
        missingBytes = header.length();
        Receiver admitted = established ? admit(header) : message -> onHandshake(header.type(), message, open);
        if (admitted != null) {
            receiver.set(admitted);
            body = new byte[header.length()];
            if (isClosed()) {
                abandonMessage();
            }
        }
    }

    private int maxLengthOf(int type) {
        if (!established) {
            return MAX_HANDSHAKE_BYTES;
        }
        return type == MessageHeader.RESPONSE ? MAX_RESPONSE_BYTES : MAX_REQUEST_BYTES;
    }

    private void finish() {
        byte[] complete = body;
        body = null;
        headerBytes.clear();
        Receiver waiting = receiver.getAndSet(null);
        if (waiting != null && complete != null) {
            waiting.receive(complete);
        }
    }
}
