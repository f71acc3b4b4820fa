package tidemark.cluster.routing;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import tidemark.core.concurrent.Environment;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteCondition;

/**
 * Keeps conditional writes that are bound to lose a race for one document out of the log. Any thread may call.
 *
 * <p>While one conditional write is in flight, a read would return a revision that is about to be stale, and a
 * competing write would conflict. Both therefore wait for it. The competitors are then rejected from a read, one after
 * another, so that their clients do not all retry at once. This is only an optimization: no answer depends on it.
 */
final class ConditionalWriteThrottle {
    /** This is far longer than a disk sync. It bounds the wait for a stalled log, and the delay of each competitor. */
    private static final Duration MAX_WAIT = Duration.ofMillis(50);

    /** The conditional write that is in flight for a document. */
    private record Leader(Stopwatch age, CompletableFuture<Void> decided, AtomicInteger competitors) {}

    private final Environment environment;
    private final Map<DocumentKey, Leader> leaders = new ConcurrentHashMap<>();

    ConditionalWriteThrottle(Environment environment) {
        this.environment = environment;
    }

    static boolean appliesTo(Operation operation) {
        return operation.condition() instanceof WriteCondition.SeqNo
                || operation.condition() instanceof WriteCondition.Version;
    }

    /**
     * Submits a conditional write to the log, unless a read shows that it would conflict.
     *
     * @param conflict gives the write's verdict, if a linearizable read shows that its condition has failed
     */
    CompletableFuture<Answer> submit(
            DocumentKey key, Supplier<Optional<Verdict>> conflict, Supplier<CompletableFuture<Answer>> log) {
        Optional<Verdict> lost = conflict.get();
        if (lost.isEmpty()) {
            Leader own = new Leader(environment.startStopwatch(), new CompletableFuture<>(), new AtomicInteger());
            Leader earlier = leaders.putIfAbsent(key, own);
            if (earlier == null) {
                return lead(key, own, log);
            }
            awaitTurn(earlier);
            lost = conflict.get();
        }
        return lost.isPresent()
                ? CompletableFuture.completedFuture(new Answer.Verdicts(List.of(lost.get())))
                : log.get();
    }

    void awaitLeader(DocumentKey key) {
        Leader leader = leaders.get(key);
        if (leader != null) {
            environment.awaitUninterruptibly(leader.decided(), MAX_WAIT);
        }
    }

    /** Waits for the leader, and then spaces the competitors out by the time that the leader took. */
    private void awaitTurn(Leader leader) {
        int place = leader.competitors().incrementAndGet();
        environment.awaitUninterruptibly(leader.decided(), MAX_WAIT);
        environment.sleepUninterruptibly(Comparators.min(leader.age().elapsed().multipliedBy(place), MAX_WAIT));
    }

    private CompletableFuture<Answer> lead(DocumentKey key, Leader leader, Supplier<CompletableFuture<Answer>> log) {
        // The supplier runs inside the future, so that the leader is removed even if submitting throws.
        return CompletableFuture.completedFuture(log).thenCompose(Supplier::get).whenComplete((answer, failure) -> {
            leaders.remove(key);
            leader.decided().complete(null);
        });
    }
}
