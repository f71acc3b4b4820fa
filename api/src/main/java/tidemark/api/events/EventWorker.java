package tidemark.api.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.api.operation.OperationReplies;
import tidemark.cluster.WriteServices;
import tidemark.cluster.journal.Journal;
import tidemark.core.log.JournalAttempt;
import tidemark.core.memory.MemoryBudget;

/**
 * Applies the events of one partition and writes their results. The constructor starts its thread, which ends at {@link
 * #stop}, at the first failure, or after a long time without events.
 *
 * <p>A worker can safely end at any moment. The next worker, on any node, fences it off from Kafka and from the shards,
 * and finds in the journal what it applied but did not report.
 */
final class EventWorker {
    private static final Logger LOG = LoggerFactory.getLogger(EventWorker.class);
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(10);

    /** Results are committed at the end of a batch, or once they have waited this long or grown this large. */
    private static final Duration MAX_COMMIT_DELAY = Duration.ofMillis(100);

    private static final long MAX_UNCOMMITTED_BYTES = 4 << 20;

    private final EventSettings settings;
    private final WriteServices services;
    private final MemoryBudget.Reservation memory;
    private final BooleanSupplier isIndexingBehind;
    private final TopicPartition partition;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread;
    private volatile @Nullable EventReader reading;
    private volatile OptionalLong next = OptionalLong.empty();
    private volatile boolean endedIdle;

    EventWorker(
            EventSettings settings,
            WriteServices services,
            MemoryBudget budget,
            BooleanSupplier isIndexingBehind,
            TopicPartition partition) {
        this.settings = settings;
        this.services = services;
        this.memory = budget.newReservation();
        this.isIndexingBehind = isIndexingBehind;
        this.partition = partition;
        this.thread = Thread.ofPlatform()
                .name("events-" + partition.partition())
                .daemon()
                .start(this::run);
    }

    /** Returns the first offset that has no result, once that is known. */
    OptionalLong next() {
        return next;
    }

    boolean isRunning() {
        return thread.isAlive();
    }

    /** Says whether the worker ended because there were no events. */
    boolean endedIdle() {
        return endedIdle;
    }

    /**
     * Asks the worker to stop, without waiting. The thread is not interrupted, because it may be reading a shard's
     * files.
     */
    void stop() {
        stopped.countDown();
        EventReader reader = reading;
        if (reader != null) {
            reader.wakeUp();
        }
    }

    void awaitEnd(Duration timeout) {
        Uninterruptibles.joinUninterruptibly(thread, timeout);
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private void run() {
        try (memory) {
            EventPartition source = EventPartition.current(settings, partition);
            try (EventResultWriter results = new EventResultWriter(settings, source);
                    EventReader reader = new EventReader(settings, source)) {
                reading = reader;
                Bookmark bookmark = results.takeOver();
                JournalAttempt attempt = new JournalAttempt(source.journal(), bookmark.attempt(), JournalAttempt.NEVER);
                Journal journal = Journal.open(services, attempt, bookmark.next(), EventApplier::isFinal);
                reader.seek(bookmark.next());
                follow(reader, journal, results);
            }
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            if (!isStopped()) {
                LOG.warn("The events of {} are held up, and will be tried again: {}", partition, e.toString());
                LOG.debug("The worker of {} failed", partition, e);
            }
        }
    }

    private void follow(EventReader reader, Journal journal, EventResultWriter results)
            throws ExecutionException, InterruptedException {
        Stopwatch idle = Stopwatch.createStarted();
        Stopwatch sinceTrim = Stopwatch.createStarted();
        long tidied = -1;
        long trimmed = -1;
        while (!isStopped() && !endedIdle) {
            Deque<Event> events = reader.poll(POLL_TIMEOUT, this::awaitMemory);
            if (reader.position() > results.next()) {
                apply(events, reader.position(), journal, results);
                idle.reset().start();
            } else if (tidied < results.next()) {
                journal.tidy();
                tidied = results.next();
            }
            memory.close();
            next = OptionalLong.of(results.next());
            boolean isLast = idle.elapsed().compareTo(IDLE_TIMEOUT) > 0;
            if (trimmed < results.next() && (isLast || sinceTrim.elapsed().compareTo(settings.trimInterval()) > 0)) {
                reader.deleteBefore(results.next());
                trimmed = results.next();
                sinceTrim.reset().start();
            }
            endedIdle = isLast;
        }
    }

    private void apply(Deque<Event> events, long end, Journal journal, EventResultWriter results)
            throws InterruptedException {
        EventApplier runner = new EventApplier(journal, new OperationReplies(services.catalogs()));
        do {
            pauseWhileIndexingIsBehind();
            List<EventResult> held = decideSome(events, runner);
            OptionalLong undecided = journal.firstUndecided();
            if (undecided.isPresent()) {
                throw commitBefore(undecided.getAsLong(), held, results);
            }
            results.commit(held, events.isEmpty() ? end : events.getFirst().offset());
            journal.releaseBelow(results.next());
        } while (!events.isEmpty() && !isStopped());
    }

    private static List<EventResult> decideSome(Deque<Event> events, EventApplier runner) {
        Stopwatch holding = Stopwatch.createStarted();
        List<EventResult> held = new ArrayList<>();
        long bytes = 0;
        while (!events.isEmpty()
                && runner.journal().firstUndecided().isEmpty()
                && bytes < MAX_UNCOMMITTED_BYTES
                && holding.elapsed().compareTo(MAX_COMMIT_DELAY) < 0) {
            for (EventResult result : runner.runNext(events)) {
                held.add(result);
                bytes += result.reply().body().length;
            }
        }
        return held;
    }

    /**
     * Commits the results before an event whose outcome is unknown, which only a new worker can find out. Returns the
     * exception that ends this worker.
     */
    private static RuntimeException commitBefore(long offset, List<EventResult> held, EventResultWriter results) {
        List<EventResult> decided = held.stream()
                .takeWhile(result -> result.event().offset() < offset)
                .toList();
        results.commit(decided, offset);
        return new IllegalStateException("offset " + offset + " got "
                + new String(held.get(decided.size()).reply().body(), UTF_8));
    }

    /** An event cannot be refused for lack of memory, so it waits until there is some. */
    private void awaitMemory(long eventBytes) {
        boolean ended = false;
        while (!ended && !memory.tryGrowTo(eventBytes * MemoryBudget.HEAP_PER_REQUEST_BYTE)) {
            memory.resize(eventBytes);
            ended = Uninterruptibles.awaitUninterruptibly(stopped, MAX_COMMIT_DELAY);
            // The reservation is released before the next try. Workers that kept theirs while asking for more could
            // block one another.
            memory.close();
        }
    }

    private void pauseWhileIndexingIsBehind() throws InterruptedException {
        boolean ended = false;
        while (!ended && isIndexingBehind.getAsBoolean()) {
            ended = stopped.await(20, TimeUnit.MILLISECONDS);
        }
    }
}
