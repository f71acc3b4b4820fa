package tidemark.bench.workload;

import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** The duration of a load, and a histogram of its operations' latencies in nanoseconds. */
record Timing(Duration elapsed, Histogram nanos) {
    long count() {
        return nanos.getTotalCount();
    }

    double perSecond(long things) {
        return things * 1e9 / elapsed.toNanos();
    }

    Figure rate(String things) {
        return Figure.rate(things, perSecond(count()));
    }

    List<Figure> rateAndTail(String things) {
        return List.of(rate(things), percentile("", 99));
    }

    List<Figure> latencies(String prefix) {
        return List.of(percentile(prefix, 50), percentile(prefix, 99));
    }

    Figure percentile(String prefix, int percent) {
        return new Figure(prefix + "p" + percent, Figure.Unit.MILLISECONDS, nanos.getValueAtPercentile(percent) / 1e6);
    }
}
