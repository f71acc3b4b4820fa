package tidemark.api.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Action.Kind;
import tidemark.cluster.transport.Handshake;
import tidemark.cluster.transport.MessageCodec;
import tidemark.cluster.transport.MissingDefinitionException;
import tidemark.cluster.transport.RequestHandlers;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/** The callee's end of a connection. It authenticates the caller, runs its calls and sends their answers. */
final class InboundConnection extends NodeConnection {
    private static final Logger LOG = LoggerFactory.getLogger(InboundConnection.class);

    /** This covers a call's thread and its objects. */
    private static final int HEAP_PER_CALL = 4 * 1024;

    /** A caller that has left this much unread in answers that the memory budget cannot refuse is disconnected. */
    private static final long MAX_UNBUDGETED_BYTES = 16 << 20;

    /** What all the connections of one server share. */
    record Services(
            RequestHandlers handlers,
            MessageCodec codec,
            MemoryBudget budget,
            Function<Kind, Executor> executors,
            BooleanSupplier isStopping) {}

    private final Services services;
    private final Handshake handshake;
    private final Set<InboundConnection> open;
    private final Map<Long, Call<?, ?>> calls = new ConcurrentHashMap<>();
    private final AtomicLong unbudgetedBytes = new AtomicLong();

    /** Until it has proved to be a node, the caller counts against the limit on the connections of clients. */
    private final AtomicBoolean countsAsClient = new AtomicBoolean();

    private boolean refused;

    /** Creates a connection that is a member of {@code open} for as long as its WebSocket is open. */
    InboundConnection(Services services, Handshake handshake, Set<InboundConnection> open) {
        this.services = services;
        this.handshake = handshake;
        this.open = open;
    }

    /** Closes the connection of a stopping server, as soon as the calls that are running have been answered. */
    void drain() {
        if (isEstablished()) {
            closeIfDrained();
        } else {
            abort("this node is stopping");
        }
    }

    private void closeIfDrained() {
        if (services.isStopping().getAsBoolean() && calls.isEmpty()) {
            sendQueue.closeWhenEmpty();
        }
    }

    @Override
    void onConnected(CoreSession opened) {
        open.add(this);
        countsAsClient.set(services.budget().connections().tryAcquire());
        if (!countsAsClient.get() || isClosed()) {
            abort("this node has too many connections");
            leave();
            return;
        }
        limitHandshakeTime();
        // A stopping server shortens the idle timeout, which must not cut off a call that is still running.
        opened.addIdleTimeoutListener(timeout -> calls.isEmpty() || sendQueue.waitingBytes() > 0);
        sendHandshake(opened, MessageHeader.HANDSHAKE, handshake.challenge(), Callback.NOOP);
    }

    @Override
    void onHandshake(int type, byte[] message, CoreSession opened) {
        if (refused || type != MessageHeader.HANDSHAKE) {
            abort("the caller broke the handshake");
            return;
        }
        try {
            byte[] proof = handshake.accept(message);
            stopCountingAsClient();
            sendHandshake(opened, MessageHeader.HANDSHAKE, proof, Callback.NOOP);
            establish(opened);
            // The server may have begun to stop just before this connection was listed.
            closeIfDrained();
        } catch (TidemarkException refusal) {
            // The caller logs the reason. Logging it here would let a stranger fill the log.
            refused = true;
            String reason = refusal.failure().reason();
            sendHandshake(opened, MessageHeader.REFUSAL, reason.getBytes(UTF_8), Callback.from(() -> abort(reason)));
        }
    }

    @Override
    void onEnded(String reason, boolean drained) {
        leave();
    }

    private void leave() {
        open.remove(this);
        stopCountingAsClient();
    }

    private void stopCountingAsClient() {
        if (countsAsClient.getAndSet(false)) {
            services.budget().connections().release();
        }
    }

    @Override
    @Nullable
    Receiver admit(MessageHeader header) {
        if (header.type() == MessageHeader.CANCEL) {
            Call<?, ?> call = calls.get(header.call());
            if (call != null) {
                call.cancelled = true;
            }
        }
        if (header.type() != MessageHeader.REQUEST) {
            return null;
        }
        Optional<Action<?, ?>> action = services.handlers().actionOf(header.action());
        if (action.isEmpty()) {
            refuse(header, ErrorType.UNAVAILABLE_SHARDS.failure("this node does not serve action " + header.action()));
            return null;
        }
        MemoryBudget.Reservation memory = services.budget().newReservation();
        long bytes = HEAP_PER_CALL + (long) MemoryBudget.HEAP_PER_REQUEST_BYTE * header.length();
        try {
            if (action.get().kind().isAlwaysAdmitted()) {
                memory.resize(bytes);
            } else {
                memory.grow(bytes);
            }
        } catch (TidemarkException noRoom) {
            refuse(header, noRoom.failure());
            return null;
        }
        return new Call<>(header, action.get(), memory);
    }

    private void refuse(MessageHeader request, Failure failure) {
        byte[] body = services.codec().encodeFailure(failure);
        sendQueue.add(new SendQueue.Message(MessageHeader.FAILURE, request.call(), body, countUnbudgeted(body)));
    }

    /** Counts an answer that no refusal can prevent, and returns what stops counting it. */
    private Runnable countUnbudgeted(byte[] body) {
        long bytes = (long) MessageHeader.BYTES + body.length;
        if (unbudgetedBytes.getAndAdd(bytes) > MAX_UNBUDGETED_BYTES) {
            abort("the caller does not read its answers");
        }
        return () -> unbudgetedBytes.addAndGet(-bytes);
    }

    /**
     * A large message on its way in or out. When the budget wants its memory back, the connection is aborted only if it
     * has moved nothing in that direction during the wait, because all of the caller's other calls would be lost too.
     */
    private final class Transfer {
        private final MemoryBudget.Reservation memory;
        private final LongSupplier frames;
        private SlowClients.@Nullable Wait wait;

        Transfer(MemoryBudget.Reservation memory, LongSupplier frames) {
            this.memory = memory;
            this.frames = frames;
        }

        synchronized void beginWait() {
            long before = frames.getAsLong();
            wait = memory.awaitClient(() -> {
                if (!excuse(before)) {
                    abort("the caller is too slow for the memory that it holds");
                }
            });
        }

        synchronized void end() {
            if (wait != null) {
                wait.close();
                wait = null;
            }
        }

        /** Returns whether the transfer has ended or advanced. If it has only advanced, a new wait begins. */
        private synchronized boolean excuse(long framesBefore) {
            if (wait == null) {
                return true;
            }
            if (frames.getAsLong() == framesBefore) {
                return false;
            }
            beginWait();
            return true;
        }
    }

    /** One call, from the header of its request until its answer has left the send queue. */
    private final class Call<Q, R> implements Receiver {
        private final long number;
        private final Action<Q, R> action;
        private final MemoryBudget.Reservation memory;
        private @Nullable Transfer transfer;
        private volatile boolean cancelled;

        Call(MessageHeader header, Action<Q, R> action, MemoryBudget.Reservation memory) {
            this.number = header.call();
            this.action = action;
            this.memory = memory;
            beginTransfer(header.length(), InboundConnection.this::framesRead);
        }

        /** Lets the budget take back the memory of a large message from a caller that has stalled. */
        private void beginTransfer(int bytes, LongSupplier frames) {
            if (bytes > SendQueue.FRAME_BYTES) {
                transfer = new Transfer(memory, frames);
                transfer.beginWait();
            }
        }

        private void endTransfer() {
            if (transfer != null) {
                transfer.end();
                transfer = null;
            }
        }

        @Override
        public void abandon() {
            endTransfer();
            memory.close();
        }

        @Override
        public void receive(byte[] body) {
            endTransfer();
            // The call is listed before the check, so that the connection cannot close as drained while it runs.
            calls.put(number, this);
            if (services.isStopping().getAsBoolean()) {
                fail(ErrorType.UNAVAILABLE_SHARDS.exception("the node is stopping"));
                return;
            }
            try {
                services.executors().apply(action.kind()).execute(() -> run(body));
            } catch (RejectedExecutionException e) {
                fail(ErrorType.ES_REJECTED_EXECUTION.exception(
                        "rejected execution of [" + action.name() + "]: too many calls of other nodes are running"));
            }
        }

        private void run(byte[] body) {
            try {
                CompletableFuture<R> result = services.handlers().handle(action, decode(body));
                // The thread that completes a future later may be the partition's own, which must not encode.
                CompletableFuture<R> unused = result.isDone() || action.kind() == Kind.CONTROL
                        ? result.whenComplete(this::answer)
                        : result.whenCompleteAsync(this::answer, Thread::startVirtualThread);
            } catch (MissingDefinitionException e) {
                send(MessageHeader.NEEDS_DEFINITIONS, NO_BYTES);
            } catch (RuntimeException | Error e) {
                fail(e);
            }
        }

        private Q decode(byte[] body) {
            try {
                return services.codec().decodeRequest(action, body, () -> cancelled || isClosed());
            } catch (UncheckedIOException e) {
                throw ErrorType.UNAVAILABLE_SHARDS.exception(
                        "this node cannot read the request of [" + action.name() + "]: " + e.getMessage());
            }
        }

        private void answer(R response, @Nullable Throwable failure) {
            if (failure != null) {
                fail(failure);
                return;
            }
            byte[] body;
            try {
                body = services.codec().encodeResponse(action, response);
            } catch (RuntimeException | Error e) {
                fail(e);
                return;
            }
            if (body.length > MAX_RESPONSE_BYTES) {
                fail(ErrorType.CONTENT_TOO_LONG.exception(
                        "the call ran, but an answer to another node may have at most " + MAX_RESPONSE_BYTES
                                + " bytes"));
            } else {
                send(MessageHeader.RESPONSE, body);
            }
        }

        private void fail(Throwable thrown) {
            Throwable cause =
                    thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            Failure failure;
            if (cause instanceof TidemarkException refusal) {
                failure = refusal.failure();
            } else {
                LOG.error("Failed to answer [{}] for another node", action.name(), cause);
                failure = ErrorType.ILLEGAL_STATE.failure("internal error: " + cause);
            }
            send(MessageHeader.FAILURE, services.codec().encodeFailure(failure));
        }

        private void send(int type, byte[] body) {
            memory.resize((long) HEAP_PER_CALL + body.length);
            beginTransfer(body.length, sendQueue::framesWritten);
            Runnable uncount = action.kind().isAlwaysAdmitted() && transfer == null ? countUnbudgeted(body) : () -> {};
            Runnable finish = () -> {
                uncount.run();
                abandon();
                calls.remove(number);
                closeIfDrained();
            };
            sendQueue.add(new SendQueue.Message(type, number, body, finish), action.kind(), calls.size());
        }
    }
}
