package tidemark.cluster.routing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import tidemark.core.concurrent.SystemEnvironment;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Answer;
import tidemark.core.log.DocumentKey;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteOutcome;

class ConditionalWriteThrottleTest {
    private static final DocumentKey KEY = new DocumentKey(new UUID(0, 1), 0, "flat");
    private static final Verdict CONFLICT = new WriteOutcome.Failed(ErrorType.VERSION_CONFLICT_ENGINE.failure("stale"));
    private static final Answer FROM_THE_LOG = new Answer.Applied();

    private final ConditionalWriteThrottle throttle = new ConditionalWriteThrottle(new SystemEnvironment());
    private final CompletableFuture<Answer> leadersTrip = new CompletableFuture<>();

    @Test
    void aCompetitorThatTheLeaderHasBeatenIsRefusedWithoutTheLog() {
        CompletableFuture<Answer> leader = throttle.submit(KEY, Optional::empty, () -> leadersTrip);
        var looks = List.of(Optional.<Verdict>empty(), Optional.of(CONFLICT)).iterator();

        assertThat(throttle.submit(KEY, looks::next, ConditionalWriteThrottleTest::log))
                .isCompletedWithValue(new Answer.Verdicts(List.of(CONFLICT)));
        leadersTrip.complete(FROM_THE_LOG);
        assertThat(leader).isCompletedWithValue(FROM_THE_LOG);
    }

    @Test
    void aLeaderThatIsNeverAnsweredStopsNeitherCompetitorsNorReaders() {
        CompletableFuture<Answer> leader = throttle.submit(KEY, Optional::empty, () -> leadersTrip);

        throttle.awaitLeader(KEY);

        assertThat(throttle.submit(KEY, Optional::empty, ConditionalWriteThrottleTest::log))
                .isCompletedWithValue(FROM_THE_LOG);
        assertThat(leader).isNotDone();
    }

    private static CompletableFuture<Answer> log() {
        return CompletableFuture.completedFuture(FROM_THE_LOG);
    }
}
