package tidemark.topology.runtime;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.Multimap;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/**
 * The callbacks that wait for document locks on one partition. Each runs when its lock is released, or at the next
 * periodic wake-up so that it can check its own timeout. Any thread may add one. The stream thread runs them in the
 * order they were added.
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
