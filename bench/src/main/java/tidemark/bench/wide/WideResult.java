package tidemark.bench.wide;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import tidemark.bench.report.ResultRow;
import tidemark.bench.workload.TrialOutcome;

/**
 * One operation's outcome on each server.
 *
 * @param title the name, with the size and the shards
 * @param difference the first difference between the servers' answers
 */
public record WideResult(String name, String title, List<TrialOutcome> outcomes, Optional<String> difference) {
    public boolean isSound() {
        return difference.isEmpty() && outcomes.stream().noneMatch(TrialOutcome.Failed.class::isInstance);
    }

    ResultRow row() {
        return ResultRow.of(difference.isEmpty() ? title : title + " DIFFERS", outcomes)
                .getFirst();
    }

    /** Returns the ratio, unless the servers did not do the same work. */
    OptionalDouble ratio() {
        return isSound() ? row().ratio() : OptionalDouble.empty();
    }
}
