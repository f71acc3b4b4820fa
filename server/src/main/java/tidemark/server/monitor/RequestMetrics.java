package tidemark.server.monitor;

import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.CounterSnapshot.CounterDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.stream.DoubleStream;

/** The rates and latencies of REST requests. */
record RequestMetrics(RequestMeter meter) implements MultiCollector {

    @Override
    public MetricSnapshots collect() {
        double[] bounds = DoubleStream.concat(
                        RequestMeter.BOUNDS_IN_MICROS.stream().mapToDouble(micros -> micros / 1e6),
                        DoubleStream.of(Double.POSITIVE_INFINITY))
                .toArray();
        CounterSnapshot.Builder requests =
                CounterSnapshot.builder().name("tidemark_http_requests").help("REST requests answered.");
        HistogramSnapshot.Builder latencies = HistogramSnapshot.builder()
                .name("tidemark_http_request_duration_seconds")
                .help("Time from a request's headers until its reply was ready.");
        meter.series().forEach((api, series) -> {
            Labels labels = Labels.of("method", api.method(), "route", api.route());
            series.byStatus()
                    .forEach((status, count) -> requests.dataPoint(CounterDataPointSnapshot.builder()
                            .labels(labels.add("status", status.toString()))
                            .value(count)
                            .build()));
            latencies.dataPoint(HistogramDataPointSnapshot.builder()
                    .labels(labels)
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, series.byBucket()))
                    .sum(series.seconds())
                    .build());
        });
        return MetricSnapshots.of(requests.build(), latencies.build());
    }
}
