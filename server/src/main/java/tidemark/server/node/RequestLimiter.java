package tidemark.server.node;

import java.util.List;
import java.util.concurrent.Semaphore;
import tidemark.api.http.Route;
import tidemark.core.error.ErrorType;

/**
 * Refuses client requests while the node is starting, or is already handling too many. Calls between nodes bypass it,
 * because they are needed during the start and must always find a thread.
 */
final class RequestLimiter {
    /**
     * This is less than the number of HTTP threads. Otherwise two busy nodes could each wait for a thread of the other.
     */
    private static final int MAX_REQUESTS = 768;

    /**
     * Scripts wait for this path to answer and then search at once, so it is refused until the node is ready for
     * searches.
     */
    private static final String READINESS_PATH = "/_cluster/health";

    private final Semaphore permits = new Semaphore(MAX_REQUESTS);
    private volatile boolean open;
    private volatile boolean ready;

    void open() {
        open = true;
    }

    void reportReady() {
        ready = true;
    }

    List<Route> guard(List<Route> routes) {
        return routes.stream()
                .map(route ->
                        route.handledBy(guard(route.handler(), route.paths().contains(READINESS_PATH))))
                .toList();
    }

    private Route.Handler guard(Route.Handler handler, boolean showsReadiness) {
        return request -> {
            if (!(showsReadiness ? ready : open)) {
                throw ErrorType.UNAVAILABLE_SHARDS.exception(
                        "the node is starting, and is still catching up with the log");
            }
            if (!permits.tryAcquire()) {
                throw ErrorType.ES_REJECTED_EXECUTION.exception(
                        "the node is already working on " + MAX_REQUESTS + " requests");
            }
            try {
                return handler.handle(request);
            } finally {
                permits.release();
            }
        };
    }
}
