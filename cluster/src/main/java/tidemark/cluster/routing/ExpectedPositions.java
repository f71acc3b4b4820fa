package tidemark.cluster.routing;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import tidemark.core.cluster.ClusterView;
import tidemark.core.concurrent.Environment;

/**
 * Remembers, for each partition, the position that its most advanced searchable copy had two to four seconds ago. A
 * copy that has not reached it is lagging. A copy's own report is not enough, since one that hangs or has lost Kafka
 * does not know that it lags. One thread updates this, and any may read.
 */
final class ExpectedPositions {
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    private volatile Map<Integer, Long> expected = Map.of();
    private Map<Integer, Long> next = Map.of();
    private final Stopwatch sinceSample;

    ExpectedPositions(Environment environment) {
        sinceSample = environment.startStopwatch();
    }

    void update(ClusterView view) {
        if (sinceSample.elapsed().compareTo(INTERVAL) < 0) {
            return;
        }
        Map<Integer, Long> latest = new HashMap<>();
        view.nodes()
                .forEach(node -> node.indexed()
                        .forEach((partition, copy) -> latest.merge(partition, copy.position(), Math::max)));
        expected = next;
        next = latest;
        sinceSample.reset().start();
    }

    long of(int partition) {
        return expected.getOrDefault(partition, Long.MIN_VALUE);
    }
}
