package tidemark.core.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
    private record Sent(List<String> items, CompletableFuture<List<Integer>> results) {
        void answer() {
            results.complete(items.stream().map(String::length).toList());
        }
    }

    private final List<Sent> log = new ArrayList<>();
    private final GroupCommit<String, Integer> commits = new GroupCommit<>(String::length, items -> {
        if (items.contains("poison")) {
            throw new IllegalStateException("cannot be sent");
        }
        log.add(new Sent(items, new CompletableFuture<>()));
        return log.getLast().results();
    });

    @Test
    void itemsSubmittedDuringOneCommandShareTheNextAndGetTheirOwnResults() {
        var first = commits.submit(List.of("a"));
        var second = commits.submit(List.of("bb", "ccc"));
        var third = commits.submit(List.of("dddd"));

        log.getFirst().answer();
        log.getLast().answer();

        assertThat(log).extracting(Sent::items).containsExactly(List.of("a"), List.of("bb", "ccc", "dddd"));
        assertThat(first).isCompletedWithValue(List.of(1));
        assertThat(second).isCompletedWithValue(List.of(2, 3));
        assertThat(third).isCompletedWithValue(List.of(4));
    }

    @Test
    void aFailureReachesOnlyTheCallersInItsBatch() {
        var lost = commits.submit(List.of("a"));
        var unsendable = commits.submit(List.of("poison"));

        log.getFirst().results().completeExceptionally(new IllegalStateException("lost"));
        var later = commits.submit(List.of("bb"));
        log.getLast().answer();

        assertThat(lost).isCompletedExceptionally();
        assertThat(unsendable).isCompletedExceptionally();
        assertThat(later).isCompletedWithValue(List.of(2));
    }

    @Test
    void aLargeSubmissionIsSentAtOnce() {
        var slow = commits.submit(List.of("a"));
        var large = commits.submit(List.of("x".repeat(100_000)));

        log.getLast().answer();

        assertThat(slow).isNotDone();
        assertThat(large).isCompletedWithValue(List.of(100_000));
    }
}
