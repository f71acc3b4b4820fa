package tidemark.cluster.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;
import tidemark.core.json.Json;
import tidemark.search.context.SearchDeadline;

class SearchThreadsTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);

    @Test
    void multiSearchesShareOneAddedThreadForEachProcessor() {
        Semaphore finish = new Semaphore(0);
        AtomicInteger started = new AtomicInteger();
        try (SearchThreads threads = new SearchThreads(SearchLimits.forProcessors(2));
                ExecutorService clients = Executors.newFixedThreadPool(2)) {
            for (int i = 0; i < 2; i++) {
                clients.execute(() -> threads.mapSearches(List.of(1, 2), 2, search -> {
                    started.incrementAndGet();
                    finish.acquireUninterruptibly();
                    return search;
                }));
            }
            try {
                await().until(() -> started.get() == 4);

                assertThat(threads.mapSearches(
                                IntStream.range(0, 50_000).boxed().toList(), 2, search -> Thread.currentThread()))
                        .containsOnly(Thread.currentThread());
            } finally {
                finish.release(4);
            }
        }
    }

    @Test
    void aSearchLeavesTheQueueAtItsDeadlineOrTimeoutOrWhenItsClientGoes() {
        try (SearchThreads full = new SearchThreads(new SearchLimits(1, 0, 0, 1, 0, Duration.ZERO, MINUTE))) {
            Duration brief = Duration.ofMillis(20);
            assertThatThrownBy(() -> full.admit(new SearchDeadline(brief, () -> false), () -> true))
                    .hasMessageContaining("deadline");
            assertThatThrownBy(() -> full.admit(new SearchDeadline(MINUTE, () -> true), () -> true))
                    .hasMessageContaining("cancelled");
            assertThat(full.admit(
                            new SearchDeadline(MINUTE, () -> false),
                            Json.object().put("timeout", "20ms"),
                            () -> "ran"))
                    .isEqualTo("ran");
        }
    }

    @Test
    void aSearchThatAggregatesOrSuggestsWaitsForItsTurnPastItsTimeout() {
        try (SearchThreads full = new SearchThreads(new SearchLimits(1, 0, 0, 1, 0, Duration.ZERO, MINUTE))) {
            for (String section : List.of("aggs", "aggregations", "suggest")) {
                ObjectNode body = Json.object().put("timeout", "1ms");
                body.putObject(section);
                SearchDeadline deadline = new SearchDeadline(Duration.ofMillis(200), () -> false);
                assertThatThrownBy(() -> full.admit(deadline, body, () -> true)).hasMessageContaining("deadline");
            }
        }
    }

    @Test
    void theSearchesOfAMultiSearchShareTheIdleProcessorsAndKeepTheirOrder() {
        try (SearchThreads threads = new SearchThreads(SearchLimits.forProcessors(3))) {
            for (int asked : List.of(2, 100)) {
                int expected = Math.min(asked, 3);
                Set<Thread> used = ConcurrentHashMap.newKeySet();
                List<Integer> searches = IntStream.range(0, 10).boxed().toList();

                List<Integer> answers = threads.mapSearches(
                        searches,
                        asked,
                        search -> threads.admit(new SearchDeadline(MINUTE, () -> false), () -> {
                            used.add(Thread.currentThread());
                            await().pollDelay(Duration.ZERO).until(() -> used.size() >= expected);
                            return search;
                        }));

                assertThat(answers).isEqualTo(searches);
                assertThat(used).hasSize(expected);
            }
        }
    }

    @Test
    void aSearchBeyondTheRunningAndTheWaitingIsRefusedAtOnce() {
        Semaphore finish = new Semaphore(0);
        AtomicInteger started = new AtomicInteger();
        List<Failure> refusals = new CopyOnWriteArrayList<>();
        try (SearchThreads threads = new SearchThreads(new SearchLimits(2, 2, 0, 1, 0, Duration.ZERO, MINUTE));
                ExecutorService clients = Executors.newFixedThreadPool(4)) {
            for (int i = 0; i < 4; i++) {
                clients.execute(() -> {
                    try {
                        threads.admit(new SearchDeadline(MINUTE, () -> false), () -> {
                            started.incrementAndGet();
                            finish.acquireUninterruptibly();
                            return true;
                        });
                    } catch (TidemarkException refusal) {
                        refusals.add(refusal.failure());
                    }
                });
            }
            try {
                await().until(() -> refusals.size() == 1 && started.get() == 2);
            } finally {
                finish.release(4);
            }
        }
        assertThat(started).hasValue(3);
        assertThat(refusals).extracting(Failure::status).containsExactly(429);
    }

    @Test
    void workOnShardsKeepsItsOrderAndAFailureWaitsForTheWorkThatHasBegun() {
        List<Integer> shards = IntStream.range(0, 50).boxed().toList();
        AtomicInteger begun = new AtomicInteger();
        AtomicInteger done = new AtomicInteger();
        try (SearchThreads threads = new SearchThreads(SearchLimits.forProcessors(4))) {
            assertThat(threads.map(shards, false, shard -> shard)).isEqualTo(shards);
        }
        // This needs a new instance, because borrowed threads return their slots only after their results.
        try (SearchThreads threads = new SearchThreads(SearchLimits.forProcessors(4))) {
            assertThatThrownBy(() -> threads.map(List.of(0, 1), false, shard -> {
                        begun.incrementAndGet();
                        await().pollDelay(Duration.ofMillis(shard * 50L)).until(() -> begun.get() == 2);
                        return done.incrementAndGet() / shard;
                    }))
                    .isInstanceOf(ArithmeticException.class);
            assertThat(done).hasValue(2);
        }
    }
}
