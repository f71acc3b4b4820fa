package tidemark.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.util.concurrent.RateLimiter;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.api.http.Exchange;
import tidemark.api.http.Route;

/** Logs one line for each client's request that took too long. Any thread may call. */
public final class SlowRequests {
    private static final Logger LOG = LoggerFactory.getLogger(SlowRequests.class);
    private static final int MAX_QUOTED = 1000;
    private static final int LINES_PER_SECOND = 20;

    /** The bodies of other routes may hold documents, which do not belong in a log. */
    private static final Set<String> QUERY_ROUTES = Set.of("/_search", "/_count", "/_msearch");

    private static final Pattern ASKS_TO_WAIT = Pattern.compile("/_changes\\?(.*&)?wait=|^/_cluster/health.*wait_for_");
    private static final CharMatcher BLANK = CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

    private final Duration threshold;
    private final RateLimiter lines = RateLimiter.create(LINES_PER_SECOND);
    private final AtomicLong leftOut = new AtomicLong();

    /** A negative threshold logs nothing. */
    SlowRequests(Duration threshold) {
        this.threshold = threshold;
    }

    void consider(Exchange exchange) {
        if (exchange.took().compareTo(threshold) >= 0 && !threshold.isNegative()) {
            exchange.route()
                    .filter(route -> route.audience() == Route.Audience.CLIENTS)
                    .ifPresent(route -> log(exchange, route));
        }
    }

    private void log(Exchange exchange, Route route) {
        String target = oneLine(exchange.target());
        if (ASKS_TO_WAIT.matcher(target).find()) {
            return;
        }
        if (!lines.tryAcquire()) {
            leftOut.incrementAndGet();
            return;
        }
        long skipped = leftOut.getAndSet(0);
        if (skipped > 0) {
            LOG.warn("{} more slow requests were not logged", skipped);
        }
        byte[] body = exchange.body();
        String query = QUERY_ROUTES.contains(route.paths().getFirst()) && body.length > 0
                ? " " + oneLine(new String(body, 0, Math.min(body.length, 4 * MAX_QUOTED), UTF_8))
                : "";
        LOG.warn(
                "took={}ms status={} client={} bytes={} {} {}{}",
                exchange.took().toMillis(),
                exchange.status(),
                exchange.client(),
                body.length,
                exchange.method(),
                target,
                query);
    }

    /** A client's text must not forge a line of the log, or steer the terminal that shows it. */
    private static String oneLine(String text) {
        return Ascii.truncate(BLANK.trimAndCollapseFrom(text, ' '), MAX_QUOTED, "...");
    }
}
