package tidemark.bench.workload;

import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The duration of a load, and a histogram of its operations' latencies in nanoseconds. */
public record LoadTiming(Duration elapsed, Histogram nanos) {
    long count() {
        return nanos.getTotalCount();
    }

    double perSecond(long things) {
        return things * 1e9 / elapsed.toNanos();
    }

    Measurement rate(String things) {
        return Measurement.rate(things, perSecond(count()));
    }

    List<Measurement> rateAndTail(String things) {
        return List.of(rate(things), percentile("", 99));
    }

    List<Measurement> latencies(String prefix) {
        return List.of(percentile(prefix, 50), percentile(prefix, 99));
    }

    Measurement percentile(String prefix, int percent) {
        return new Measurement(
                prefix + "p" + percent, Measurement.Unit.MILLISECONDS, nanos.getValueAtPercentile(percent) / 1e6);
    }
}
