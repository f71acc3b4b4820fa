package tidemark.bench.workload;

import java.util.List;

/** The outcome of a workload on one server. */
public sealed interface TrialOutcome {
    /** The figures of each round. Every round has the same figures, in the same order. */
    record Measured(List<List<Measurement>> rounds) implements TrialOutcome {}

    record NotSupported(String reason) implements TrialOutcome {}

    record Failed(String reason) implements TrialOutcome {}
}
