package tidemark.bench.report;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import tidemark.bench.workload.Measurement;
import tidemark.bench.workload.TrialOutcome;

/** One figure of one workload, with a cell for each server. */
public record ResultRow(String title, boolean lowerIsBetter, List<Cell> cells) {
    /** One server's result. If the median is missing, the text says why. */
    record Cell(OptionalDouble median, String text, String spread) {}

    /** Returns a row for each figure, or a single row if no server gave any. */
    public static List<ResultRow> of(String workload, List<TrialOutcome> outcomes) {
        Optional<List<Measurement>> figures = outcomes.stream()
                .filter(TrialOutcome.Measured.class::isInstance)
                .map(outcome -> ((TrialOutcome.Measured) outcome).rounds().getFirst())
                .findFirst();
        if (figures.isEmpty()) {
            return List.of(new ResultRow(workload, false, cells(outcomes, 0)));
        }
        return IntStream.range(0, figures.get().size())
                .mapToObj(at -> {
                    Measurement figure = figures.get().get(at);
                    return new ResultRow(
                            workload + ", " + figure.title(),
                            figure.unit() != Measurement.Unit.PER_SECOND,
                            cells(outcomes, at));
                })
                .toList();
    }

    /** Returns how many times better the first server is than the second, if both have a figure above 0. */
    public OptionalDouble ratio() {
        if (cells.size() != 2 || cells.stream().anyMatch(cell -> cell.median().orElse(0) <= 0)) {
            return OptionalDouble.empty();
        }
        double ratio = cells.getFirst().median().orElseThrow()
                / cells.getLast().median().orElseThrow();
        return OptionalDouble.of(lowerIsBetter ? 1 / ratio : ratio);
    }

    String ratioText() {
        return ratio().isEmpty() ? "" : String.format(Locale.ROOT, "%.2f", ratio().orElseThrow());
    }

    private static List<Cell> cells(List<TrialOutcome> outcomes, int figure) {
        return outcomes.stream()
                .map(outcome -> switch (outcome) {
                    case TrialOutcome.Measured(List<List<Measurement>> rounds) ->
                        summary(rounds.stream()
                                .map(round -> round.get(figure).value())
                                .toList());
                    case TrialOutcome.NotSupported lack -> new Cell(OptionalDouble.empty(), "not supported", "");
                    case TrialOutcome.Failed failure -> new Cell(OptionalDouble.empty(), "FAILED", "");
                })
                .toList();
    }

    private static Cell summary(List<Double> values) {
        double median = Quantiles.median().compute(values);
        double spread = (Collections.max(values) - Collections.min(values)) / median;
        return new Cell(
                OptionalDouble.of(median),
                String.format(Locale.ROOT, median < 100 ? "%.2f" : "%,.0f", median),
                values.size() == 1 || median == 0 ? "" : Math.round(100 * spread) + "%");
    }
}
