package tidemark.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Objects;

/** Lets Prometheus scrape {@code /metrics}, its default path, while {@code metrics} remains a valid index name. */
public final class MetricsPath {
    /** The real path of the metrics route. No index can have this name. */
    public static final String ROUTE = "/_metrics";

    private static final String PROMETHEUS_DEFAULT = "/metrics";

    private MetricsPath() {}

    /**
     * Returns the path to route a request by. Elasticsearch clients accept JSON and scrapers do not, which tells them
     * apart.
     */
    static String resolve(HttpServletRequest http) {
        String path = http.getRequestURI();
        return path.equals(PROMETHEUS_DEFAULT)
                        && http.getMethod().equals("GET")
                        && !Objects.requireNonNullElse(http.getHeader("Accept"), "")
                                .contains("json")
                ? ROUTE
                : path;
    }
}
