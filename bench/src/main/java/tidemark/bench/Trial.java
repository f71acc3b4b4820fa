package tidemark.bench;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.report.TrialOutcome;
import tidemark.bench.workload.Measurement;
import tidemark.bench.workload.PreparedWorkload;
import tidemark.bench.workload.Unsupported;
import tidemark.bench.workload.Workload;
import tidemark.bench.workload.WorkloadContext;

/** Runs one workload on one server. A failure ends only this trial, and becomes its outcome. */
final class Trial {
    private final Workload workload;
    private final WorkloadContext site;
    private final List<List<Measurement>> measured = new ArrayList<>();
    private @Nullable PreparedWorkload prepared;
    private @Nullable TrialOutcome earlyEnd;

    Trial(Workload workload, WorkloadContext site) {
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
            List<Measurement> figures = prepared.run(number);
            if (counts) {
                measured.add(figures);
            }
        } catch (Unsupported e) {
            earlyEnd = new TrialOutcome.NotSupported(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            earlyEnd = new TrialOutcome.Failed(reasonOf(e));
        }
    }

    TrialOutcome outcome() {
        return earlyEnd == null ? new TrialOutcome.Measured(measured) : earlyEnd;
    }

    static String reasonOf(RuntimeException failure) {
        Throwable cause = Throwables.getRootCause(failure);
        return cause instanceof WrongAnswer ? String.valueOf(cause.getMessage()) : cause.toString();
    }
}
