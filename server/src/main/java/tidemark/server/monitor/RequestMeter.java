package tidemark.server.monitor;

import com.google.common.collect.Maps;
import com.google.common.primitives.ImmutableLongArray;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tidemark.api.http.RequestSummary;

/**
 * Counts and times requests by route. No label comes from the client, so the number of series is bounded. Any thread
 * may call, without blocking.
 */
final class RequestMeter {
    /** The upper bounds of the latency buckets. One more bucket holds everything slower. */
    static final ImmutableLongArray BOUNDS_IN_MICROS = ImmutableLongArray.of(
            250,
            500,
            1_000,
            2_500,
            5_000,
            10_000,
            25_000,
            50_000,
            100_000,
            250_000,
            500_000,
            1_000_000,
            2_500_000,
            10_000_000,
            60_000_000);

    private static final Api UNROUTED = new Api("none", "none");

    /** The labels of one series. A route is identified by the first of its paths. */
    record Api(String method, String route) {}

    private final Map<Api, Series> series = new ConcurrentHashMap<>();

    void count(RequestSummary exchange) {
        Api api = exchange.route()
                .map(route -> new Api(exchange.method(), route.paths().getFirst()))
                .orElse(UNROUTED);
        entry(series, api, Series::new).add(exchange.status(), exchange.took());
    }

    Map<Api, Series> series() {
        return Collections.unmodifiableMap(series);
    }

    /** Tries {@code get} first, because {@code computeIfAbsent} may lock even when the entry exists. */
    private static <K, V> V entry(Map<K, V> map, K key, Supplier<V> first) {
        V found = map.get(key);
        return found != null ? found : map.computeIfAbsent(key, unused -> first.get());
    }

    /** The requests to one API so far. */
    static final class Series {
        private final Map<Integer, LongAdder> statuses = new ConcurrentHashMap<>();
        private final LongAdder nanos = new LongAdder();
        private final LongAdder[] buckets = Stream.generate(LongAdder::new)
                .limit(BOUNDS_IN_MICROS.length() + 1)
                .toArray(LongAdder[]::new);

        private void add(int status, Duration took) {
            long elapsed = took.toNanos();
            int bucket = 0;
            while (bucket < BOUNDS_IN_MICROS.length() && elapsed > BOUNDS_IN_MICROS.get(bucket) * 1_000) {
                bucket++;
            }
            buckets[bucket].increment();
            nanos.add(elapsed);
            entry(statuses, status, LongAdder::new).increment();
        }

        Map<Integer, Long> byStatus() {
            return Maps.transformValues(statuses, LongAdder::sum);
        }

        long[] byBucket() {
            return Arrays.stream(buckets).mapToLong(LongAdder::sum).toArray();
        }

        double seconds() {
            return nanos.sum() / 1e9;
        }
    }
}
