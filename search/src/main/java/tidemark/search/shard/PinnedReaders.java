package tidemark.search.shard;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import tidemark.core.error.ErrorType;

/**
 * Holds the shard snapshots that searches have pinned on this node. A snapshot keeps its files until it is released or
 * its lease expires, and the last call that reads it has returned. Thread-safe.
 */
public final class PinnedReaders implements ReaderLeases {
    /** Leases are counted in rounds rather than time, so that a pause of this process does not expire them. */
    private static final int LEASE_ROUNDS = 6;

    private record PinnedReader(ShardReader lease, AtomicInteger roundsSinceRenewal) {}

    private final Map<Long, PinnedReader> held = new ConcurrentHashMap<>();

    /** The last snapshot id. It starts at random, so that an id from an earlier run of this node matches nothing. */
    private final AtomicLong last = new AtomicLong(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE / 2));

    @Override
    public void renew(List<Long> snapshots) {
        for (long snapshot : snapshots) {
            Optional.ofNullable(held.get(snapshot))
                    .ifPresent(found -> found.roundsSinceRenewal().set(0));
        }
    }

    /** Ends a lease round, and releases the snapshots that have not been renewed for too many rounds. */
    public void releaseAbandoned() {
        held.forEach((snapshot, found) -> {
            if (found.roundsSinceRenewal().incrementAndGet() > LEASE_ROUNDS) {
                release(snapshot);
            }
        });
    }

    long keep(ShardReader lease) {
        long snapshot = last.incrementAndGet();
        held.put(snapshot, new PinnedReader(lease, new AtomicInteger()));
        return snapshot;
    }

    ShardReader acquire(long snapshot) {
        PinnedReader found = held.get(snapshot);
        if (found == null || !found.lease().reader().tryIncRef()) {
            throw ErrorType.SEARCH_CONTEXT_MISSING.exception("No search context found for id [" + snapshot + "]");
        }
        return found.lease();
    }

    void release(long snapshot) {
        Optional.ofNullable(held.remove(snapshot))
                .ifPresent(found -> found.lease().close());
    }
}
