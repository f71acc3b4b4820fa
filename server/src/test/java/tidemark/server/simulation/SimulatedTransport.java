package tidemark.server.simulation;

import java.net.URI;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import tidemark.cluster.action.Protocol;
import tidemark.cluster.transport.Action;
import tidemark.cluster.transport.MessageCodec;
import tidemark.cluster.transport.Transport;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** Carries one process's calls to other nodes. A call may be late, and its connection may break before or after it runs. */
final class SimulatedTransport implements Transport {
    private record Call(URI node, CompletableFuture<?> reply) {}

    private static final MessageCodec CODEC = Protocol.newCodec();

    private final SimulatedCluster cluster;
    private final EventLoop loop;
    private final String name;
    private final SimulatedProcess process;
    private final Set<Call> open = new LinkedHashSet<>();

    /** Only some processes encode their messages, since that takes longer than the rest of a call. */
    private final boolean encodes;

    private boolean losesAllCalls;

    SimulatedTransport(SimulatedCluster cluster, String name, SimulatedProcess process) {
        this.cluster = cluster;
        this.loop = cluster.loop;
        this.name = name;
        this.process = process;
        this.encodes = loop.chance(0.1);
    }

    @Override
    public <Q, R> CompletableFuture<R> send(URI url, Action<Q, R> action, Q request) {
        CompletableFuture<R> reply = new CompletableFuture<>();
        Call call = new Call(url, reply);
        open.add(call);
        if (losesAllCalls) {
            return reply;
        }
        String target = url.getHost();
        if (cluster.links.isFlaky() && loop.chance(0.05)) {
            respond(call, loop.between(0, 5), () -> reply.completeExceptionally(broken()));
        }
        loop.after(cluster.links.delay(name, target), () -> {
            SimulatedNode node = cluster.listeningAt(url);
            if (node == null) {
                TidemarkException refused = ErrorType.UNAVAILABLE_SHARDS.exception("connection refused");
                respond(call, cluster.links.delay(target, name), () -> reply.completeExceptionally(refused));
                return;
            }
            node.process.startThread(action.name(), () -> {
                CompletableFuture<?> unused = node.handlers
                        .handle(
                                action,
                                encodes ? CODEC.decodeRequest(action, CODEC.encodeRequest(action, request)) : request)
                        .whenComplete((response, thrown) -> respond(call, cluster.links.delay(target, name), () -> {
                            if (thrown == null) {
                                reply.complete(
                                        encodes
                                                ? CODEC.decodeResponse(action, CODEC.encodeResponse(action, response))
                                                : response);
                            } else {
                                reply.completeExceptionally(thrown);
                            }
                        }));
            });
        });
        return reply;
    }

    void loseAllCalls() {
        losesAllCalls = true;
    }

    @Override
    public void disconnect(URI node) {
        reset(node, 0);
    }

    /** Breaks the calls to a node after a delay, as the end of its process does. */
    void reset(URI node, long nanos) {
        for (Call call : open) {
            if (call.node().equals(node)) {
                respond(call, nanos, () -> call.reply().completeExceptionally(broken()));
            }
        }
    }

    private void respond(Call call, long nanos, Runnable complete) {
        process.after(nanos, () -> {
            open.remove(call);
            complete.run();
        });
    }

    private static TidemarkException broken() {
        return ErrorType.OUTCOME_UNKNOWN.exception("the connection broke");
    }
}
