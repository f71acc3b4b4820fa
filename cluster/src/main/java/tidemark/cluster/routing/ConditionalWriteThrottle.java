package tidemark.cluster.routing;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteCondition;

/**
 * Spares the log, and the clients, the attempts that cannot win a race for one document. While a conditional write is on
 * its way, a read would show a revision that is about to be stale, and a rival would only lose. So both wait for it, and
 * rivals are then refused from a read, one after another, so that they do not all try again at once. No answer depends
 * on this. Any thread may call.
 */
final class ConditionalWriteThrottle {
    /** Far more than a sync takes. It bounds the wait for a stalled log, and that for a turn in a crowd. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    /** The conditional write that is on its way. */
    private record Leader(long sinceNanos, CountDownLatch decided, AtomicInteger rivals) {
        Leader() {
            this(System.nanoTime(), new CountDownLatch(1), new AtomicInteger());
        }

        void await() {
            boolean unused = Uninterruptibles.awaitUninterruptibly(decided, PATIENCE);
        }

        /** The rivals follow at intervals of the time that the leader took. */
        void awaitTurn() {
            int place = rivals.incrementAndGet();
            await();
            LockSupport.parkNanos(Math.min(place * (System.nanoTime() - sinceNanos), PATIENCE.toNanos()));
        }
    }

    private final Map<DocumentKey, Leader> leaders = new ConcurrentHashMap<>();

    static boolean isEntry(Operation operation) {
        return operation.condition() instanceof WriteCondition.SeqNo
                || operation.condition() instanceof WriteCondition.Version;
    }

    /** @param conflict the write's verdict, if a linearizable read shows that its condition has failed */
    CompletableFuture<Answer> enter(
            DocumentKey key, Supplier<Optional<Verdict>> conflict, Supplier<CompletableFuture<Answer>> log) {
        Optional<Verdict> lost = conflict.get();
        if (lost.isEmpty()) {
            Leader own = new Leader();
            Leader earlier = leaders.putIfAbsent(key, own);
            if (earlier == null) {
                return lead(key, own, log);
            }
            earlier.awaitTurn();
            lost = conflict.get();
        }
        return lost.isPresent()
                ? CompletableFuture.completedFuture(new Answer.Verdicts(List.of(lost.get())))
                : log.get();
    }

    void awaitLeader(DocumentKey key) {
        Leader leader = leaders.get(key);
        if (leader != null) {
            leader.await();
        }
    }

    private CompletableFuture<Answer> lead(DocumentKey key, Leader leader, Supplier<CompletableFuture<Answer>> log) {
        // Composed, so that even a log that throws ends the lead.
        return CompletableFuture.completedFuture(log).thenCompose(Supplier::get).whenComplete((answer, failure) -> {
            leaders.remove(key);
            leader.decided().countDown();
        });
    }
}
