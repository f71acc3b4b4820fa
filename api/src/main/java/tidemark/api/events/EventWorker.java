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
import tidemark.api.rest.documents.OperationReplies;
import tidemark.cluster.WriteServices;
import tidemark.cluster.journal.Journal;
import tidemark.core.log.JournalAttempt;
import tidemark.core.memory.MemoryBudget;

/**
 * One attempt at the events of one partition. Its thread starts when it is made, and ends when it is told to, at the
 * first failure, or after a long time without events. To end it at any moment is safe: the next lane, on whichever node,
 * shuts this one out of Kafka and of the shards, and finds in the journal what it applied and did not report.
 */
final class EventWorker {
    private static final Logger LOG = LoggerFactory.getLogger(EventWorker.class);
    private static final Duration POLL = Duration.ofSeconds(2);
    private static final Duration LONGEST_IDLE = Duration.ofMinutes(10);

    /** Results are committed at the end of a batch, or once they have waited this long or grown this large. */
    private static final Duration LONGEST_HOLD = Duration.ofMillis(100);

    private static final long MOST_HELD_BYTES = 4 << 20;

    private final EventSettings settings;
    private final WriteServices services;
    private final MemoryBudget.Reservation memory;
    private final BooleanSupplier mustYield;
    private final TopicPartition partition;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread;
    private volatile @Nullable EventReader reading;
    private volatile OptionalLong next = OptionalLong.empty();
    private volatile boolean ranDry;

    EventWorker(
            EventSettings settings,
            WriteServices services,
            MemoryBudget budget,
            BooleanSupplier mustYield,
            TopicPartition partition) {
        this.settings = settings;
        this.services = services;
        this.memory = budget.newReservation();
        this.mustYield = mustYield;
        this.partition = partition;
        this.thread = Thread.ofPlatform()
                .name("events-" + partition.partition())
                .daemon()
                .start(this::run);
    }

    /** The first offset that has no result, once that is known. */
    OptionalLong next() {
        return next;
    }

    boolean isRunning() {
        return thread.isAlive();
    }

    /** Whether it ended for lack of events. */
    boolean ranDry() {
        return ranDry;
    }

    /** Does not wait. The thread is not interrupted, since it may be reading the files of a shard. */
    void stop() {
        stopped.countDown();
        EventReader reader = reading;
        if (reader != null) {
            reader.wakeUp();
        }
    }

    void awaitEnd(Duration patience) {
        Uninterruptibles.joinUninterruptibly(thread, patience);
    }

    private boolean isStopped() {
        return stopped.getCount() == 0;
    }

    private void run() {
        try (memory) {
            EventPartition origin = EventPartition.current(settings, partition);
            try (EventResultWriter results = new EventResultWriter(settings, origin);
                    EventReader reader = new EventReader(settings, origin)) {
                reading = reader;
                Bookmark bookmark = results.takeOver();
                JournalAttempt attempt = new JournalAttempt(origin.journal(), bookmark.attempt(), JournalAttempt.NEVER);
                Journal journal = Journal.open(services, attempt, bookmark.next(), EventApplier::isFinal);
                reader.seek(bookmark.next());
                follow(reader, journal, results);
            }
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            if (!isStopped()) {
                LOG.warn("The events of {} are held up, and will be tried again: {}", partition, e.toString());
                LOG.debug("The lane of {} failed", partition, e);
            }
        }
    }

    private void follow(EventReader reader, Journal journal, EventResultWriter results)
            throws ExecutionException, InterruptedException {
        Stopwatch idle = Stopwatch.createStarted();
        Stopwatch sinceTrim = Stopwatch.createStarted();
        long tidied = -1;
        long trimmed = -1;
        while (!isStopped() && !ranDry) {
            Deque<Event> events = reader.poll(POLL, this::awaitMemory);
            if (reader.position() > results.next()) {
                apply(events, reader.position(), journal, results);
                idle.reset().start();
            } else if (tidied < results.next()) {
                journal.tidy();
                tidied = results.next();
            }
            memory.close();
            next = OptionalLong.of(results.next());
            boolean isLast = idle.elapsed().compareTo(LONGEST_IDLE) > 0;
            if (trimmed < results.next() && (isLast || sinceTrim.elapsed().compareTo(settings.trimInterval()) > 0)) {
                reader.deleteBefore(results.next());
                trimmed = results.next();
                sinceTrim.reset().start();
            }
            ranDry = isLast;
        }
    }

    private void apply(Deque<Event> events, long end, Journal journal, EventResultWriter results) throws InterruptedException {
        EventApplier runner = new EventApplier(journal, new OperationReplies(services.catalogs()));
        do {
            giveWay();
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
                && bytes < MOST_HELD_BYTES
                && holding.elapsed().compareTo(LONGEST_HOLD) < 0) {
            for (EventResult result : runner.runNext(events)) {
                held.add(result);
                bytes += result.reply().body().length;
            }
        }
        return held;
    }

    /** Only a new attempt can find out what became of the event at this offset. Gives the reason to end this one. */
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
            ended = Uninterruptibles.awaitUninterruptibly(stopped, LONGEST_HOLD);
            // Lanes that each kept their charge while they asked for more could shut one another out.
            memory.close();
        }
    }

    private void giveWay() throws InterruptedException {
        boolean ended = false;
        while (!ended && mustYield.getAsBoolean()) {
            ended = stopped.await(20, TimeUnit.MILLISECONDS);
        }
    }
}
