package tidemark.server.node;

import java.util.List;
import java.util.concurrent.Semaphore;
import tidemark.api.http.Route;
import tidemark.core.error.ErrorType;

/** Stands before the clients' routes. The route between nodes is open from the start, and must always find a thread. */
final class RequestLimiter {
    /** Below the HTTP server's threads, or two busy nodes could each wait for a thread of the other. */
    private static final int MAX_REQUESTS = 768;

    /** Those who start a node wait for this to answer, and may search at once. */
    private static final String READINESS_PATH = "/_cluster/health";

    private final Semaphore places = new Semaphore(MAX_REQUESTS);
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
            if (!places.tryAcquire()) {
                throw ErrorType.ES_REJECTED_EXECUTION.exception(
                        "the node is already working on " + MAX_REQUESTS + " requests");
            }
            try {
                return handler.handle(request);
            } finally {
                places.release();
            }
        };
    }
}
