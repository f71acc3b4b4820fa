package tidemark.api.byquery;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tidemark.api.search.Scan;
import tidemark.api.write.WriteRequest;
import tidemark.api.write.WriteService;
import tidemark.core.error.ErrorType;
import tidemark.core.json.SourceFilter;
import tidemark.core.write.Action;

/** One pass over a snapshot: reads a batch, writes what becomes of it, and goes on until the end or a failure. */
final class Job {
    /** A script can make a batch far larger than it was read. */
    private static final long MAX_PENDING_BYTES = 8 << 20;

    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    private final WriteService writes;
    private final Rewrite rewrite;
    private final Policy policy;
    private final Tally tally;
    private final List<WriteRequest> pending = new ArrayList<>();
    private long pendingBytes;

    Job(WriteService writes, Rewrite rewrite, Policy policy, Tally tally) {
        this.writes = writes;
        this.rewrite = rewrite;
        this.policy = policy;
        this.tally = tally;
    }

    void run(Scan scan, SourceFilter fields) {
        List<Scan.Found> batch = scan.next();
        while (!batch.isEmpty()) {
            Stopwatch took = Stopwatch.createStarted();
            int size = batch.size();
            tally.startBatch(Math.min(scan.total(), policy.maxDocuments()));
            for (int i = 0; i < size && !finished(); i++) {
                rewrite.of(new Found(batch.get(i), fields)).ifPresentOrElse(this::add, tally::addNoop);
            }
            flush();
            batch = finished() ? List.of() : scan.next();
            if (!batch.isEmpty()) {
                pause(Duration.ofNanos((long) (size * 1e9 / policy.writesPerSecond()))
                        .minus(took.elapsed()));
            }
        }
    }

    private boolean finished() {
        return tally.written() >= policy.maxDocuments() || !tally.failures().isEmpty();
    }

    private void add(WriteRequest write) {
        pending.add(write);
        pendingBytes += write.action() instanceof Action.Put put ? put.source().size() : 0;
        // Only the outcomes tell whether the limit has been reached: a conflict does not count.
        if (pendingBytes > MAX_PENDING_BYTES || tally.written() + pending.size() >= policy.maxDocuments()) {
            flush();
        }
    }

    private void flush() {
        if (!pending.isEmpty()) {
            writes.write(pending, policy.acknowledgement().withoutRefresh())
                    .forEach(result -> tally.add(result, policy.proceedOnConflict()));
            pending.clear();
            pendingBytes = 0;
        }
    }

    private void pause(Duration owed) {
        if (!owed.isPositive()) {
            return;
        }
        Duration pause = Collections.min(List.of(owed, LONGEST_PAUSE));
        try {
            Thread.sleep(pause);
            tally.addPause(pause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorType.UNAVAILABLE_SHARDS.exception("the node is stopping");
        }
    }
}
