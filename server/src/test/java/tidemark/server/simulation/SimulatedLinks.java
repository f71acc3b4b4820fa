package tidemark.server.simulation;

import java.util.HashMap;
import java.util.Map;

/** Says which way is open between the nodes and Kafka, and how long a message takes. */
final class SimulatedLinks {
    static final String KAFKA = "kafka";

    private record Link(String from, String to) {}

    private final EventLoop loop;
    private final Map<Link, Long> cutUntil = new HashMap<>();
    private long flakyUntil;

    SimulatedLinks(EventLoop loop) {
        this.loop = loop;
    }

    void cut(String from, String to, long nanos) {
        cutUntil.merge(new Link(from, to), loop.now() + nanos, Math::max);
    }

    void makeFlaky(long nanos) {
        flakyUntil = loop.now() + nanos;
    }

    boolean isFlaky() {
        return loop.now() < flakyUntil;
    }

    boolean isOpen(String from, String to) {
        return untilOpen(from, to) == 0;
    }

    /** A message waits while its link is cut, as on a TCP connection. Messages overtake each other. */
    long delay(String from, String to) {
        return untilOpen(from, to) + (isFlaky() && loop.chance(0.2) ? loop.between(0, 1_500) : loop.between(0.05, 1));
    }

    private long untilOpen(String from, String to) {
        return cutUntil.isEmpty() ? 0 : Math.max(0, cutUntil.getOrDefault(new Link(from, to), 0L) - loop.now());
    }
}
