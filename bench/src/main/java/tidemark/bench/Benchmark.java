package tidemark.bench;

import java.io.PrintWriter;
import java.util.List;
import tidemark.bench.client.WrongAnswer;
import tidemark.bench.workload.Trial;
import tidemark.bench.workload.TrialOutcome;
import tidemark.bench.workload.Workload;
import tidemark.bench.workload.WorkloadContext;

/** Runs workloads in rounds, in which the servers take turns. */
record Benchmark(
        List<WorkloadContext> sites, int warmUpRounds, int rounds, boolean keepsIndices, PrintWriter progress) {
    /** Runs a workload, and returns an outcome for each server. */
    List<TrialOutcome> run(Workload workload) {
        progress.println("Running " + workload);
        List<Trial> trials = sites.stream()
                .map(site -> new Trial(() -> workload.prepare(site)))
                .toList();
        int unmeasured = workload.isLong() ? 0 : warmUpRounds;
        int all = workload.isLong() ? 1 : warmUpRounds + rounds;
        for (int round = 0; round < all; round++) {
            Trial.takeTurns(trials, round, round >= unmeasured);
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
            site.tell("an index is left behind: " + WrongAnswer.reasonOf(e));
        }
    }
}
