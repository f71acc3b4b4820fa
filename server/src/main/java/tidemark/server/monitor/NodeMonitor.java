package tidemark.server.monitor;

import static tidemark.api.http.HttpMethod.GET;

import com.google.common.base.Suppliers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Supplier;
import tidemark.api.http.MetricsPath;
import tidemark.api.http.RequestSummary;
import tidemark.api.http.Route;
import tidemark.cluster.routing.StatusSource;
import tidemark.core.cluster.Cluster;

/** Watches one node. It has no thread: requests report to it, and all else is read when metrics are asked for. */
public final class NodeMonitor {
    private final RequestMeter requests = new RequestMeter();
    private final SlowRequestLog slow;
    /** Made at the first scrape, so that a start does not wait for the library. */
    private final Supplier<PrometheusExporter> exposition;

    public NodeMonitor(Cluster cluster, StatusSource self, int partitions, Path data, Duration slowRequest) {
        slow = new SlowRequestLog(slowRequest);
        exposition = Suppliers.memoize(() -> new PrometheusExporter(requests, cluster, self, partitions, data));
    }

    public void observe(RequestSummary exchange) {
        requests.count(exchange);
        slow.consider(exchange);
    }

    public Route metricsRoute() {
        return Route.on(GET).at(MetricsPath.ROUTE).to(request -> exposition.get().scrape());
    }
}
