package tidemark.api.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.websocket.core.CoreSession;
import org.eclipse.jetty.websocket.core.Frame;
import org.eclipse.jetty.websocket.core.OpCode;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.Action.Kind;
import tidemark.cluster.transport.Handshake;
import tidemark.cluster.transport.MessageCodec;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;
import tidemark.core.memory.MemoryBudget;

/** The caller's end of a connection. It takes calls from its creation on, and sends them after the handshake. */
final class OutboundConnection extends NodeConnection {
    /** A response is in memory as received, and about twice more once it is decoded. */
    private static final int RESPONSE_COPIES = 3;

    static final long MAX_WAITING_BYTES = 64 << 20;

    /** A larger response is not decoded on the network thread. */
    private static final int SMALL_RESPONSE_BYTES = 32 * 1024;

    /** The callee closes a connection that stays silent, because its caller may have lost power. */
    private static final Duration HEARTBEAT_INTERVAL = Duration.ofSeconds(30);

    /** A connection is given up after this many pings in a row with nothing received. */
    static final int MAX_UNANSWERED_PINGS = 8;

    /** Hears what becomes of a connection. */
    interface Listener {
        void onEstablished();

        /** Reports that the two nodes cannot work together until an operator changes something. */
        void onMismatch(String reason);

        void onEnded(OutboundConnection connection);
    }

    private final URI node;
    private final Handshake handshake;
    private final MessageCodec codec;
    private final MemoryBudget budget;
    private final Executor workers;
    private final Duration pingInterval;
    private final Listener listener;
    private final Map<Long, Call<?, ?>> calls = new ConcurrentHashMap<>();
    private final AtomicLong lastCall = new AtomicLong();
    private boolean challenged;

    OutboundConnection(
            URI node,
            Handshake handshake,
            MessageCodec codec,
            MemoryBudget budget,
            Executor workers,
            Duration pingInterval,
            Listener listener) {
        this.node = node;
        this.handshake = handshake;
        this.codec = codec;
        this.budget = budget;
        this.workers = workers;
        this.pingInterval = pingInterval;
        this.listener = listener;
    }

    <Q, R> CompletableFuture<R> send(Action<Q, R> action, Q request) {
        CompletableFuture<R> result = new CompletableFuture<>();
        new Call<>(action, request, result).send(false);
        return result;
    }

    @Override
    void onConnected(CoreSession opened) {
        opened.setIdleTimeout(HEARTBEAT_INTERVAL);
        opened.addIdleTimeoutListener(timeout -> {
            if (sendQueue.waitingBytes() == 0) {
                sendPong(opened);
            }
            return false;
        });
    }

    @Override
    void onHandshake(int type, byte[] message, CoreSession opened) {
        try {
            if (type != MessageHeader.HANDSHAKE) {
                giveUp(new String(message, UTF_8));
            } else if (challenged) {
                handshake.verify(message);
                listener.onEstablished();
                establish(opened);
                new Probe(opened).schedule();
            } else {
                challenged = true;
                sendHandshake(opened, MessageHeader.HANDSHAKE, handshake.answer(message), Callback.NOOP);
            }
        } catch (TidemarkException mismatch) {
            giveUp(mismatch.failure().reason());
        }
    }

    /** Ends a connection to a node that this one cannot work with. */
    void giveUp(String reason) {
        listener.onMismatch(reason);
        abort(reason);
    }

    @Override
    @Nullable
    Receiver admit(MessageHeader header) {
        Call<?, ?> call = calls.get(header.call());
        return call == null ? null : call.admit(header);
    }

    @Override
    void onEnded(String reason, boolean drained) {
        listener.onEnded(this);
        calls.values().forEach(call -> call.lose(reason, drained));
    }

    /**
     * Finds out that the network drops this connection's packets, which TCP would take many minutes to report. It counts
     * rounds and not time, so that a pause of this process does not look like the other node's silence.
     */
    private final class Probe {
        private final CoreSession session;
        private long framesSeen;
        private long lastCallSeen;
        private int unansweredPings;

        Probe(CoreSession session) {
            this.session = session;
        }

        void schedule() {
            if (!isClosed()) {
                CompletableFuture.delayedExecutor(pingInterval.toMillis(), TimeUnit.MILLISECONDS, workers)
                        .execute(this::runRound);
            }
        }

        private void runRound() {
            long frames = framesRead();
            long call = lastCall.get();
            // A call that was cancelled since the last round counts too, because its retry will take this connection.
            boolean expectsAnswer = unansweredPings > 0 || call != lastCallSeen || !calls.isEmpty();
            if (frames != framesSeen) {
                unansweredPings = 0;
            } else if (unansweredPings == MAX_UNANSWERED_PINGS) {
                abort("it did not answer " + MAX_UNANSWERED_PINGS + " pings");
            } else if (expectsAnswer) {
                unansweredPings++;
                session.sendFrame(new Frame(OpCode.PING), Callback.NOOP, false);
            }
            framesSeen = frames;
            lastCallSeen = call;
            schedule();
        }
    }

    /** One attempt to send a request. Whoever removes it from {@link #calls} completes its result. */
    private final class Call<Q, R> {
        private final long number = lastCall.incrementAndGet();
        private final Action<Q, R> action;
        private final Q request;
        private final CompletableFuture<R> result;

        /** The send queue sets this before it writes the request. Whoever sets it first keeps the request from leaving. */
        private final AtomicBoolean claimed = new AtomicBoolean();

        Call(Action<Q, R> action, Q request, CompletableFuture<R> result) {
            this.action = action;
            this.request = request;
            this.result = result;
        }

        void send(boolean withDefinitions) {
            byte[] body;
            try {
                body = withDefinitions
                        ? codec.encodeRequest(action, request)
                        : codec.encodeRequestWithoutDefinitions(action, request);
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
                return;
            }
            if (body.length > MAX_REQUEST_BYTES) {
                fail(
                        ErrorType.CONTENT_TOO_LONG,
                        "[" + action.name() + "] did not run: a call to another node may have at most "
                                + MAX_REQUEST_BYTES + " bytes");
                return;
            }
            if (sendQueue.waitingBytes() > MAX_WAITING_BYTES) {
                fail(
                        ErrorType.UNAVAILABLE_SHARDS,
                        "[" + action.name() + "] did not run: the node at " + node
                                + " does not read the calls that wait for it");
                return;
            }
            calls.put(number, this);
            if (isClosed()) {
                lose("the connection was closed", false);
                return;
            }
            CompletableFuture<R> unused = result.whenComplete((response, failure) -> cancel());
            MessageHeader header = new MessageHeader(MessageHeader.REQUEST, action.id(), number, body.length);
            sendQueue.add(new SendQueue.Message(header, body, this::claim, () -> {}), action.kind(), calls.size());
        }

        private boolean claim() {
            return claimed.compareAndSet(false, true);
        }

        private boolean take() {
            return calls.remove(number) != null;
        }

        /** Withdraws the call if it is still unanswered. Only the kinds that may run for long can be stopped. */
        private void cancel() {
            if (take() && !claim() && (action.kind() == Kind.SEARCH || action.kind() == Kind.OTHER)) {
                sendQueue.add(new SendQueue.Message(MessageHeader.CANCEL, number, NO_BYTES, () -> {}));
            }
        }

        void lose(String reason, boolean drained) {
            if (!take()) {
                return;
            }
            if (claim() || drained) {
                fail(ErrorType.UNAVAILABLE_SHARDS, "cannot reach the node at " + node + ": " + reason);
            } else {
                fail(ErrorType.OUTCOME_UNKNOWN, "lost the node at " + node + " in mid-call: " + reason);
            }
        }

        @Nullable
        Receiver admit(MessageHeader header) {
            Runnable release;
            try {
                release = reserveFor(header);
            } catch (TidemarkException noRoom) {
                if (take()) {
                    result.completeExceptionally(noRoom);
                }
                return null;
            }
            return new Receiver() {
                @Override
                public void receive(byte[] body) {
                    if (!take()) {
                        release.run();
                    } else if (body.length > SMALL_RESPONSE_BYTES || header.type() == MessageHeader.NEEDS_DEFINITIONS) {
                        workers.execute(() -> complete(header.type(), body, release));
                    } else {
                        complete(header.type(), body, release);
                    }
                }

                @Override
                public void abandon() {
                    release.run();
                }
            };
        }

        /** Charges an answer to the budget, and returns what releases it. Only reads and searches may be refused. */
        private Runnable reserveFor(MessageHeader header) {
            long bytes = (long) RESPONSE_COPIES * header.length();
            boolean isResponse = header.type() == MessageHeader.RESPONSE;
            if (isResponse && action.kind() == Kind.SEARCH) {
                MemoryBudget.Account account = budget.open("the reply of another node");
                account.charge(bytes);
                return account::close;
            }
            MemoryBudget.Reservation reservation = budget.newReservation();
            if (isResponse && action.kind() == Kind.READ) {
                reservation.grow(bytes);
            } else {
                reservation.resize(bytes);
            }
            return reservation::close;
        }

        private void complete(int type, byte[] body, Runnable release) {
            Runnable outcome;
            try {
                outcome = outcomeOf(type, body);
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
                outcome = () -> fail(
                        ErrorType.OUTCOME_UNKNOWN,
                        "cannot read the answer of the node at " + node + " to [" + action.name() + "]: " + e);
            }
            // The memory is released first, because the caller charges what it keeps of the response.
            release.run();
            outcome.run();
        }

        private Runnable outcomeOf(int type, byte[] body) {
            return switch (type) {
                case MessageHeader.RESPONSE -> {
                    R response = codec.decodeResponse(action, body);
                    yield () -> result.complete(response);
                }
                case MessageHeader.FAILURE -> {
                    TidemarkException failure = codec.decodeFailure(body).exception();
                    yield () -> result.completeExceptionally(failure);
                }
                case MessageHeader.NEEDS_DEFINITIONS -> () -> new Call<>(action, request, result).send(true);
                default -> throw new IllegalArgumentException("this build has no message of type " + type);
            };
        }

        private void fail(ErrorType type, String reason) {
            result.completeExceptionally(type.exception(reason));
        }
    }
}
