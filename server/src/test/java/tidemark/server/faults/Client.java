package tidemark.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.Base64;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.HostAndPort;
import tidemark.server.Rest;
import tidemark.server.Rest.Response;

/** Talks to one node and never resends. It reports any reply that no fault excuses. Any thread may call. */
final class Client {
    private final String node;
    private final Rest rest;
    private final HostAndPort redis;
    private final String password;
    private final String authorization;
    private final Report report;
    /** Stands for the present spell on the minority side, if there is one. */
    private volatile @Nullable Object isolation;

    Client(String node, Rest rest, HostAndPort redis, String user, String password, Report report) {
        this.node = node;
        this.rest = rest;
        this.redis = redis;
        this.password = password;
        this.authorization = "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
        this.report = report;
    }

    String node() {
        return node;
    }

    Report report() {
        return report;
    }

    /** While this holds, it is a violation for the node to answer a request that was sent meanwhile. */
    void setInMinority(boolean inMinority) {
        isolation = inMinority ? new Object() : null;
    }

    /** In the body, single quotes stand for double ones. */
    Reply send(String method, String path, String body) {
        return observe(method + " " + path, () -> exchange(method, path, body.replace('\'', '"')));
    }

    RedisSession openRedis() {
        return new RedisSession(this, redis, password, report);
    }

    Reply sendToRedis(String command) {
        try (RedisSession session = openRedis()) {
            return session.send(command);
        }
    }

    /** Counts a request of either protocol, and reports it if a node in the minority answers. */
    Reply observe(String request, Supplier<Reply> exchange) {
        Object isolationAtStart = isolation;
        Reply reply = exchange.get();
        report.count(reply.kind().name().toLowerCase(Locale.ROOT));
        if (isolationAtStart != null) {
            report.count("sent to a minority");
            if (reply.isAnswered() && isolationAtStart.equals(isolation) && !isTotalFailure(reply)) {
                report.violation("%s, in the minority, answered %s: %s".formatted(node, request, reply));
            }
        }
        return reply;
    }

    /** The one question that a node in the minority may answer. */
    String colour() {
        return exchange("GET", "/_cluster/health", "").at("/status").asText();
    }

    Reply insist(String method, String path, String body) {
        return insist(() -> send(method, path, body));
    }

    Reply insistOnRedis(String command) {
        return insist(() -> sendToRedis(command));
    }

    /** Repeats a request, which must be safe to repeat, until it is answered. */
    static Reply insist(Callable<Reply> request) {
        return await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .until(request, Reply::isAnswered);
    }

    /** A refresh answers 200 even if it reached no shard. */
    private static boolean isTotalFailure(Reply reply) {
        return reply.at("/_shards/successful").asInt(-1) == 0
                && reply.at("/_shards/failed").asInt() > 0;
    }

    private Reply exchange(String method, String path, String body) {
        Response response;
        try {
            response = rest.send(method, path, BodyPublishers.ofString(body), "Authorization", authorization);
        } catch (UncheckedIOException e) {
            return new Reply(
                    e.getCause() instanceof ConnectException ? Reply.Kind.REFUSED : Reply.Kind.UNKNOWN,
                    0,
                    e.toString());
        }
        Reply.Kind kind = switch (response.status()) {
            case 200, 201, 409 -> Reply.Kind.ANSWERED;
            case 404 ->
                response.at("/error").isMissingNode() ? Reply.Kind.ANSWERED : unexpected(method, path, response);
            case 429, 503 -> Reply.Kind.REFUSED;
            default ->
                response.text().contains("outcome_unknown_exception")
                        ? Reply.Kind.UNKNOWN
                        : unexpected(method, path, response);
        };
        return new Reply(kind, response.status(), response.text());
    }

    private Reply.Kind unexpected(String method, String path, Response response) {
        report.violation("%s gave an unexpected reply to %s %s: %s".formatted(node, method, path, response));
        return Reply.Kind.UNKNOWN;
    }
}
