package tidemark.cluster.changes;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.RetriableException;
import tidemark.core.error.ErrorType;

/**
 * Pools a few changelog readers, each created when it is first needed. Any thread may borrow one. Close the pool when
 * none is in use.
 */
final class ChangelogReaderPool implements AutoCloseable {
    private static final int MAX_READERS = 8;
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final Changelog changelog;
    private final Semaphore turns = new Semaphore(MAX_READERS, true);
    private final Deque<ChangelogReader> idle = new ConcurrentLinkedDeque<>();

    ChangelogReaderPool(Changelog changelog) {
        this.changelog = changelog;
    }

    <T> T use(Function<ChangelogReader, T> work) {
        if (!Uninterruptibles.tryAcquireUninterruptibly(turns, TIMEOUT)) {
            throw ErrorType.ES_REJECTED_EXECUTION.exception("the node's " + MAX_READERS
                    + " readers of changes have been busy for " + TIMEOUT.toSeconds() + " s");
        }
        ChangelogReader reader = null;
        try {
            reader = Objects.requireNonNullElseGet(idle.poll(), () -> new ChangelogReader(changelog));
            return work.apply(reader);
        } catch (RetriableException e) {
            throw ErrorType.UNAVAILABLE_SHARDS.exception("the changelog cannot be read just now: " + e.getMessage());
        } catch (OffsetOutOfRangeException e) {
            throw ErrorType.CHANGES_GONE.exception("the changelog does not hold the place that [since] names");
        } finally {
            if (reader != null) {
                idle.push(reader);
            }
            turns.release();
        }
    }

    @Override
    public void close() {
        Iterables.consumingIterable(idle).forEach(ChangelogReader::close);
    }
}
