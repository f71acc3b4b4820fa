package tidemark.cluster.routing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import tidemark.cluster.action.SearchActions;
import tidemark.cluster.transport.Action;
import tidemark.core.cluster.NodeInfo;
import tidemark.core.error.ErrorType;
import tidemark.search.shard.ReaderChoice;

/**
 * Tracks the shard snapshots that this node's searches have pinned on any node, and renews their leases. Any thread may
 * call. No call waits for another node: after a lost message, the next renewal or the expiry of the lease has the same
 * effect.
 */
public final class PinnedSnapshots {
    /** How often {@link #renew} must be called. */
    public static final Duration ROUND = Duration.ofSeconds(10);

    /** A snapshot's node, and its id on that node. */
    record Pin(NodeInfo node, ReaderChoice.Pinned there) {}

    private final NodeInfo self;
    private final Failover failover;
    private final Map<Long, Pin> pins = new ConcurrentHashMap<>();
    private final AtomicLong last = new AtomicLong();

    public PinnedSnapshots(NodeInfo self, Failover failover) {
        this.self = self;
        this.failover = failover;
    }

    public void renew() {
        tell(pins.values().stream(), SearchActions.RENEW);
    }

    ReaderChoice.Pinned add(Pin pin) {
        long number = last.incrementAndGet();
        pins.put(number, pin);
        return new ReaderChoice.Pinned(
                number, !pin.node().equals(self), pin.there().position());
    }

    Pin get(ReaderChoice.Pinned pinned) {
        Pin pin = pins.get(pinned.snapshot());
        if (pin == null) {
            throw ErrorType.SEARCH_CONTEXT_MISSING.exception("the snapshot of the shard has been released");
        }
        return pin;
    }

    void release(List<Long> numbers) {
        tell(numbers.stream().map(pins::remove).filter(Objects::nonNull), SearchActions.RELEASE);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A lost message does no harm.
    private void tell(Stream<Pin> about, Action<SearchActions.Snapshots, Action.Empty> action) {
        about.collect(groupingBy(Pin::node, mapping(pin -> pin.there().snapshot(), toList())))
                .forEach((node, snapshots) -> failover.send(
                        node, CandidateNodes.only(node), ROUND, action, new SearchActions.Snapshots(snapshots)));
    }
}
