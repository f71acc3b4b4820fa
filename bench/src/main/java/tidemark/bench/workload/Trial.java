package tidemark.bench.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.WrongAnswer;

/** Runs one workload on one server. A failure ends only this trial, and becomes its outcome. */
public final class Trial {
    private final Supplier<PreparedWorkload> workload;
    private final List<List<Measurement>> measured = new ArrayList<>();
    private @Nullable PreparedWorkload prepared;
    private @Nullable TrialOutcome earlyEnd;

    public Trial(Supplier<PreparedWorkload> workload) {
        this.workload = workload;
    }

    /** Runs a round on each server. They swap who goes first, so that a change in the machine's speed affects both. */
    public static void takeTurns(List<Trial> trials, int round, boolean counts) {
        for (Trial trial : round % 2 == 0 ? trials : trials.reversed()) {
            trial.runRound(round, counts);
        }
    }

    private void runRound(int number, boolean counts) {
        if (earlyEnd != null) {
            return;
        }
        try {
            if (prepared == null) {
                prepared = workload.get();
            }
            List<Measurement> figures = prepared.run(number);
            if (counts) {
                measured.add(figures);
            }
        } catch (Unsupported e) {
            earlyEnd = new TrialOutcome.NotSupported(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            earlyEnd = new TrialOutcome.Failed(WrongAnswer.reasonOf(e));
        }
    }

    public TrialOutcome outcome() {
        return earlyEnd == null ? new TrialOutcome.Measured(measured) : earlyEnd;
    }
}
