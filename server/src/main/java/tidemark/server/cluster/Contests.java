package tidemark.server.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.write.Expectation;
import tidemark.core.write.Verdict;

/**
 * Spares the log, and the clients, the attempts that cannot win a race for one document. While a conditional write is on
 * its way, a read would show a revision that is about to be stale, and a rival would only lose. So both wait for it, and
 * the rival is then refused from a read. No answer depends on this. Any thread may call.
 */
final class Contests {
    /** Far more than a sync takes, and all that a stalled log may add to a read. */
    private static final Duration PATIENCE = Duration.ofMillis(50);

    private final Map<DocumentKey, CountDownLatch> leaders = new ConcurrentHashMap<>();

    static boolean isEntry(Operation operation) {
        return operation.expectation() instanceof Expectation.SeqNo
                || operation.expectation() instanceof Expectation.Version;
    }

    /** @param conflict the write's verdict, if a linearizable read shows that its condition has failed */
    CompletableFuture<Answer> enter(
            DocumentKey key, Supplier<Optional<Verdict>> conflict, Supplier<CompletableFuture<Answer>> log) {
        Optional<Verdict> lost = conflict.get();
        if (lost.isEmpty()) {
            CountDownLatch decided = new CountDownLatch(1);
            if (leaders.putIfAbsent(key, decided) == null) {
                return lead(key, decided, log);
            }
            awaitLeader(key);
            lost = conflict.get();
        }
        return lost.isPresent()
                ? CompletableFuture.completedFuture(new Answer.Verdicts(List.of(lost.get())))
                : log.get();
    }

    void awaitLeader(DocumentKey key) {
        CountDownLatch decided = leaders.get(key);
        if (decided != null) {
            boolean unused = Uninterruptibles.awaitUninterruptibly(decided, PATIENCE);
        }
    }

    private CompletableFuture<Answer> lead(
            DocumentKey key, CountDownLatch decided, Supplier<CompletableFuture<Answer>> log) {
        // Composed, so that even a log that throws ends the lead.
        return CompletableFuture.completedFuture(log).thenCompose(Supplier::get).whenComplete((answer, failure) -> {
            leaders.remove(key);
            decided.countDown();
        });
    }
}
