package tidemark.topology.streams;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/**
 * Those who wait for a lock of one partition. Each is woken when the lock is released, and every so often in any case, so
 * that it can mind its own time-out. Any thread may add one; the stream thread wakes them, in the order they came.
 */
final class LockWaiters {
    private final Multimap<UUID, Runnable> byHolder = LinkedListMultimap.create();

    synchronized void add(UUID holder, Runnable wake) {
        byHolder.put(holder, wake);
    }

    void wake(UUID holder) {
        take(holder).forEach(Runnable::run);
    }

    void wakeAll() {
        takeAll().forEach(Runnable::run);
    }

    private synchronized Collection<Runnable> take(UUID holder) {
        return byHolder.removeAll(holder);
    }

    private synchronized List<Runnable> takeAll() {
        List<Runnable> all = List.copyOf(byHolder.values());
        byHolder.clear();
        return all;
    }
}
