package tidemark.bench;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.report.Outcome;
import tidemark.bench.workload.Figure;
import tidemark.bench.workload.Round;
import tidemark.bench.workload.Site;
import tidemark.bench.workload.Unsupported;
import tidemark.bench.workload.Workload;

/** Runs one workload on one server. A failure ends only this trial, and becomes its outcome. */
final class Trial {
    private final Workload workload;
    private final Site site;
    private final List<List<Figure>> measured = new ArrayList<>();
    private @Nullable Round prepared;
    private @Nullable Outcome earlyEnd;

    Trial(Workload workload, Site site) {
        this.workload = workload;
        this.site = site;
    }

    void runRound(int number, boolean counts) {
        if (earlyEnd != null) {
            return;
        }
        try {
            if (prepared == null) {
                prepared = workload.prepare(site);
            }
            List<Figure> figures = prepared.run(number);
            if (counts) {
                measured.add(figures);
            }
        } catch (Unsupported e) {
            earlyEnd = new Outcome.NotSupported(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            earlyEnd = new Outcome.Failed(reasonOf(e));
        }
    }

    Outcome outcome() {
        return earlyEnd == null ? new Outcome.Measured(measured) : earlyEnd;
    }

    static String reasonOf(RuntimeException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof WrongAnswer ? String.valueOf(cause.getMessage()) : cause.toString();
    }
}
