package tidemark.bench;

import java.io.PrintWriter;
import java.util.List;
import tidemark.bench.report.TrialOutcome;
import tidemark.bench.workload.Workload;
import tidemark.bench.workload.WorkloadContext;

/**
 * Runs workloads in rounds. The servers take turns and swap who goes first, so that a change in the machine's speed
 * affects both alike.
 */
record Benchmark(
        List<WorkloadContext> sites, int warmUpRounds, int rounds, boolean keepsIndices, PrintWriter progress) {
    /** Runs a workload, and returns an outcome for each server. */
    List<TrialOutcome> run(Workload workload) {
        progress.println("Running " + workload);
        List<Trial> trials =
                sites.stream().map(site -> new Trial(workload, site)).toList();
        int unmeasured = workload.isLong() ? 0 : warmUpRounds;
        int all = workload.isLong() ? 1 : warmUpRounds + rounds;
        for (int round = 0; round < all; round++) {
            for (Trial trial : round % 2 == 0 ? trials : trials.reversed()) {
                trial.runRound(round, round >= unmeasured);
            }
        }
        for (int at = 0; at < sites.size(); at++) {
            finish(sites.get(at), trials.get(at).outcome());
        }
        return trials.stream().map(Trial::outcome).toList();
    }

    private void finish(WorkloadContext site, TrialOutcome outcome) {
        switch (outcome) {
            case TrialOutcome.Failed(String reason) -> site.tell("FAILED: " + reason);
            case TrialOutcome.NotSupported(String reason) -> site.tell("not supported: " + reason);
            case TrialOutcome.Measured measured -> {}
        }
        if (keepsIndices) {
            site.keepIndex();
            return;
        }
        try {
            site.deleteIndex();
        } catch (RuntimeException e) {
            site.tell("an index is left behind: " + Trial.reasonOf(e));
        }
    }
}
