package tidemark.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;

/** Prometheus looks for metrics at a path that is also a good name for an index. Both can have it. */
public final class MetricsPath {
    /** Where the route is. No index can have this name. */
    public static final String ROUTE = "/_metrics";

    private static final String CUSTOMARY = "/metrics";

    private MetricsPath() {}

    /** The path to route a request by. Clients of indices ask for JSON, and scrapers do not. */
    static String resolve(HttpServletRequest http) {
        String path = http.getRequestURI();
        return path.equals(CUSTOMARY)
                        && http.getMethod().equals("GET")
                        && !Objects.requireNonNullElse(http.getHeader("Accept"), "")
                                .contains("json")
                ? ROUTE
                : path;
    }
}
