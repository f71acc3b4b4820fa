package tidemark.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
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

/**
 * Sends requests to one node and never resends them. It reports any reply that no fault can explain. Any thread may
 * call.
 */
final class FaultClient {
    static final Duration CATALOG_LEASE = Duration.ofSeconds(7);
    private static final Duration OWNER_LEASE = Duration.ofSeconds(1);

    private final String node;
    private final Rest rest;
    private final HostAndPort redis;
    private final String password;
    private final String authorization;
    private final Report report;
    /** Times the node's current period on the minority side of a network partition, if it is in one. */
    private volatile @Nullable Stopwatch isolation;

    FaultClient(String node, Rest rest, HostAndPort redis, String user, String password, Report report) {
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

    void reportViolation(String violation) {
        report.violation("through " + node + ", " + violation);
    }

    /** While this holds, it is a violation for the node to answer a request that was sent after its lease ended. */
    void setInMinority(boolean inMinority) {
        isolation = inMinority ? Stopwatch.createStarted() : null;
    }

    /** In the body, single quotes stand for double ones. */
    ClassifiedReply send(String method, String path, String body) {
        return observe(method + " " + path, () -> exchange(method, path, body.replace('\'', '"'), false));
    }

    /**
     * Uses a scroll or a point in time that is already open. It reads the past, so a node in the minority may answer, and
     * a fault may have ended it.
     */
    @CanIgnoreReturnValue
    ClassifiedReply sendToSearchContext(String method, String path, String body) {
        return exchange(method, path, body.replace('\'', '"'), true);
    }

    RedisSession openRedis() {
        return new RedisSession(this, redis, password, report);
    }

    ClassifiedReply sendToRedis(String command) {
        try (RedisSession session = openRedis()) {
            return session.send(command);
        }
    }

    /** Counts a request of either protocol, and reports it if a node in the minority answers. */
    ClassifiedReply observe(String request, Supplier<ClassifiedReply> exchange) {
        Stopwatch isolationAtStart = isolation;
        // Settings are read from the catalog alone. Within a lease, the histories show whether an answer was stale.
        Duration lease = request.endsWith("/_settings") ? CATALOG_LEASE : OWNER_LEASE;
        boolean mustRefuse =
                isolationAtStart != null && isolationAtStart.elapsed().compareTo(lease) > 0;
        ClassifiedReply reply = exchange.get();
        report.count(reply.kind().name().toLowerCase(Locale.ROOT));
        if (mustRefuse) {
            report.count("sent to a minority");
            if (reply.isAnswered() && isolationAtStart.equals(isolation) && !isTotalFailure(reply)) {
                report.violation("%s, in the minority, answered %s: %s".formatted(node, request, reply));
            }
        }
        return reply;
    }

    /** This is the only request that a node in the minority may answer. */
    String colour() {
        return exchange("GET", "/_cluster/health", "", false).at("/status").asText();
    }

    ClassifiedReply insist(String method, String path, String body) {
        return insist(() -> send(method, path, body));
    }

    ClassifiedReply insistOnRedis(String command) {
        return insist(() -> sendToRedis(command));
    }

    /** Repeats a request, which must be safe to repeat, until it is answered. */
    static ClassifiedReply insist(Callable<ClassifiedReply> request) {
        return await().atMost(Duration.ofMinutes(3))
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .until(request, ClassifiedReply::isAnswered);
    }

    /** A refresh answers 200 even if it reached no shard. */
    private static boolean isTotalFailure(ClassifiedReply reply) {
        return reply.at("/_shards/successful").asInt(-1) == 0
                && reply.at("/_shards/failed").asInt() > 0;
    }

    private ClassifiedReply exchange(String method, String path, String body, boolean usesSearchContext) {
        Response response;
        try {
            response = rest.send(method, path, BodyPublishers.ofString(body), "Authorization", authorization);
        } catch (UncheckedIOException e) {
            return new ClassifiedReply(
                    e.getCause() instanceof ConnectException
                            ? ClassifiedReply.Kind.REFUSED
                            : ClassifiedReply.Kind.UNKNOWN,
                    0,
                    e.toString());
        }
        if (usesSearchContext
                && response.status() == 404
                && response.text().contains("search_context_missing_exception")) {
            return new ClassifiedReply(ClassifiedReply.Kind.REFUSED, response.status(), response.text());
        }
        ClassifiedReply.Kind kind = switch (response.status()) {
            case 200, 201, 409 -> ClassifiedReply.Kind.ANSWERED;
            case 404 ->
                response.at("/error").isMissingNode()
                        ? ClassifiedReply.Kind.ANSWERED
                        : unexpected(method, path, response);
            case 429, 503 -> ClassifiedReply.Kind.REFUSED;
            default ->
                response.text().contains("outcome_unknown_exception")
                        ? ClassifiedReply.Kind.UNKNOWN
                        : unexpected(method, path, response);
        };
        return new ClassifiedReply(kind, response.status(), response.text());
    }

    private ClassifiedReply.Kind unexpected(String method, String path, Response response) {
        report.violation("%s gave an unexpected reply to %s %s: %s".formatted(node, method, path, response));
        return ClassifiedReply.Kind.UNKNOWN;
    }
}
