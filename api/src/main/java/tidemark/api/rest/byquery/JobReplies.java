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

/** Renders the reply to an update by query, a delete by query or a reindex. */
final class JobReplies {
    private JobReplies() {}

    static Reply of(JobStatus status, JobAction action, JobOptions options, Duration took) {
        ObjectNode report = Json.object()
                .put("took", took.toMillis())
                .put("timed_out", false)
                .put("total", status.total());
        if (!(action instanceof JobAction.Delete)) {
            report.put("updated", status.updated());
        }
        if (action instanceof Reindex) {
            report.put("created", status.created());
        }
        report.put("deleted", status.deleted())
                .put("batches", status.batches())
                .put("version_conflicts", status.conflicts())
                .put("noops", status.noops());
        if (options.conflicts() == JobOptions.Conflicts.RECHECK) {
            report.put("rechecks", status.rechecks());
        }
        // WriteService waits for a busy shard instead of rejecting the write, so a job has no retries to report.
        report.putObject("retries").put("bulk", 0).put("search", 0);
        report.put("throttled_millis", status.throttled().toMillis())
                .put(
                        "requests_per_second",
                        Double.isInfinite(options.writesPerSecond()) ? -1 : options.writesPerSecond())
                .put("throttled_until_millis", 0);
        ArrayNode failures = report.putArray("failures");
        for (JobStatus.Refusal refusal : status.failures()) {
            failures.addObject()
                    .put("index", refusal.index())
                    .put("id", refusal.id())
                    .put("status", refusal.failure().status())
                    .set("cause", ErrorBodies.plain(refusal.failure()));
        }
        return Reply.json(status.status(), report);
    }
}
