package tidemark.bench.report;

import java.util.List;
import tidemark.bench.workload.Figure;

/** The outcome of a workload on one server. */
public sealed interface Outcome {
    /** The figures of each round. Every round has the same figures, in the same order. */
    record Measured(List<List<Figure>> rounds) implements Outcome {}

    record NotSupported(String reason) implements Outcome {}

    record Failed(String reason) implements Outcome {}
}
