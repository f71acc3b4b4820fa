package tidemark.api.rest.byquery;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import tidemark.api.http.ErrorBodies;
import tidemark.api.http.Reply;
import tidemark.cluster.byquery.JobAction;
import tidemark.cluster.byquery.JobOptions;
import tidemark.cluster.byquery.JobStatus;
import tidemark.cluster.byquery.Reindex;
import tidemark.core.json.Json;

/** Renders what a job did. */
final class JobReplies {
    private JobReplies() {}

    static Reply of(JobStatus tally, JobAction rewrite, JobOptions policy, Duration took) {
        ObjectNode report = Json.object()
                .put("took", took.toMillis())
                .put("timed_out", false)
                .put("total", tally.total());
        if (!(rewrite instanceof JobAction.Delete)) {
            report.put("updated", tally.updated());
        }
        if (rewrite instanceof Reindex) {
            report.put("created", tally.created());
        }
        report.put("deleted", tally.deleted())
                .put("batches", tally.batches())
                .put("version_conflicts", tally.conflicts())
                .put("noops", tally.noops());
        if (policy.conflicts() == JobOptions.Conflicts.RECHECK) {
            report.put("rechecks", tally.rechecks());
        }
        // A job sends nothing twice: the write service waits for a busy shard.
        report.putObject("retries").put("bulk", 0).put("search", 0);
        report.put("throttled_millis", tally.throttled().toMillis())
                .put("requests_per_second", Double.isInfinite(policy.writesPerSecond()) ? -1 : policy.writesPerSecond())
                .put("throttled_until_millis", 0);
        ArrayNode failures = report.putArray("failures");
        for (JobStatus.Refusal refusal : tally.failures()) {
            failures.addObject()
                    .put("index", refusal.index())
                    .put("id", refusal.id())
                    .put("status", refusal.failure().status())
                    .set("cause", ErrorBodies.plain(refusal.failure()));
        }
        return Reply.json(tally.status(), report);
    }
}
