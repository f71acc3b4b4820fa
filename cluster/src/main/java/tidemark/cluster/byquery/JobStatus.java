package tidemark.cluster.byquery;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.write.WriteResult;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.write.WriteOutcome;

/** Counts what a job has done so far. Only the job's thread uses it. */
public final class JobStatus {
    private final Map<WriteOutcome.Result, Long> results = new EnumMap<>(WriteOutcome.Result.class);
    private final Set<String> writtenIndices = new LinkedHashSet<>();
    private final List<Refusal> failures = new ArrayList<>();
    private long total;
    private long batches;
    private long conflicts;
    private long rechecks;
    private Duration throttled = Duration.ZERO;

    /** A write that failed, and so ended the job. */
    public record Refusal(String index, @Nullable String id, Failure failure) {}

    void startBatch(long matches) {
        total = matches;
        batches++;
    }

    void addNoop() {
        results.merge(WriteOutcome.Result.NOOP, 1L, Long::sum);
    }

    /** Counts rechecked documents. Those that no longer match count as no-ops. */
    void addRechecks(int documents, int stillMatching) {
        rechecks += documents;
        results.merge(WriteOutcome.Result.NOOP, (long) documents - stillMatching, Long::sum);
    }

    void addPause(Duration pause) {
        throttled = throttled.plus(pause);
    }

    void add(WriteResult write, boolean proceedOnConflict) {
        switch (write.outcome()) {
            case WriteOutcome.Done done -> {
                results.merge(done.result(), 1L, Long::sum);
                writtenIndices.add(write.index());
            }
            case WriteOutcome.Failed(Failure failure) -> {
                boolean conflict = failure.is(ErrorType.VERSION_CONFLICT_ENGINE);
                conflicts += conflict ? 1 : 0;
                if (!conflict || !proceedOnConflict) {
                    failures.add(new Refusal(write.index(), write.id(), failure));
                }
            }
        }
    }

    Set<String> writtenIndices() {
        return writtenIndices;
    }

    long written() {
        return created() + updated() + deleted();
    }

    /**
     * Returns whether this status must be hidden. Clients resend after 429 and 503, which would repeat the job's
     * writes.
     */
    boolean mustNotBeResent(int status) {
        return (status == 429 || status == 503) && written() > 0;
    }

    /** Returns the HTTP status of the whole job, which is that of its worst failure. */
    public int status() {
        int status = failures.stream()
                .mapToInt(refusal -> refusal.failure().status())
                .max()
                .orElse(200);
        boolean unknown =
                failures.stream().anyMatch(refusal -> refusal.failure().is(ErrorType.OUTCOME_UNKNOWN));
        return (unknown || mustNotBeResent(status)) ? ErrorType.OUTCOME_UNKNOWN.status() : status;
    }

    public long total() {
        return total;
    }

    public long created() {
        return count(WriteOutcome.Result.CREATED);
    }

    public long updated() {
        return count(WriteOutcome.Result.UPDATED);
    }

    public long deleted() {
        return count(WriteOutcome.Result.DELETED) + count(WriteOutcome.Result.NOT_FOUND);
    }

    public long noops() {
        return count(WriteOutcome.Result.NOOP);
    }

    public long batches() {
        return batches;
    }

    public long conflicts() {
        return conflicts;
    }

    public long rechecks() {
        return rechecks;
    }

    public Duration throttled() {
        return throttled;
    }

    public List<Refusal> failures() {
        return Collections.unmodifiableList(failures);
    }

    private long count(WriteOutcome.Result result) {
        return results.getOrDefault(result, 0L);
    }
}
