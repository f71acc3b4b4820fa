package tidemark.cluster.byquery;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tidemark.cluster.search.DocumentScan;
import tidemark.cluster.transaction.DocumentLock;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteResult;
import tidemark.cluster.write.WriteService;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.json.SourceFilter;
import tidemark.core.log.StepResult;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteOutcome;

/**
 * Runs one update by query, delete by query or reindex. It reads batches from a snapshot and writes their results,
 * until the end or a failure.
 */
final class ByQueryJob {
    /** Writes are flushed at this size, since a script can make a batch far larger than it was when read. */
    private static final long MAX_PENDING_BYTES = 8 << 20;

    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);

    /**
     * The number is small because each document is held in memory, and a slow round gives more of them time to change
     * again.
     */
    private static final int RECHECKS_AT_A_TIME = 16;

    /** A write under a lock needs another round only if the lock expired, as in a failover. */
    private static final int LOCKED_ROUNDS = 3;

    private record Planned(DocumentScan.Found document, WriteRequest write) {}

    private record Conflict(DocumentScan.Found document, WriteResult result) {}

    private final WriteService writes;
    private final ConflictRechecker recheck;
    private final JobAction jobAction;
    private final SourceFilter fields;
    private final JobOptions options;
    private final JobStatus status;
    private final List<Planned> pending = new ArrayList<>();
    private long pendingBytes;

    /** The documents of this batch whose writes met a version conflict, and which are to be checked again. */
    private final List<Conflict> changed = new ArrayList<>();

    ByQueryJob(
            WriteService writes,
            ConflictRechecker recheck,
            JobAction jobAction,
            SourceFilter fields,
            JobOptions options,
            JobStatus status) {
        this.recheck = recheck;
        this.fields = fields;
        this.writes = writes;
        this.jobAction = jobAction;
        this.options = options;
        this.status = status;
    }

    void run(DocumentScan scan) {
        List<DocumentScan.Found> batch = scan.next();
        while (!batch.isEmpty()) {
            Stopwatch took = Stopwatch.createStarted();
            int size = batch.size();
            status.startBatch(Math.min(scan.total(), options.maxDocuments()));
            handle(batch);
            recheckChanged();
            batch = finished() ? List.of() : scan.next();
            if (!batch.isEmpty()) {
                pause(Duration.ofNanos((long) (size * 1e9 / options.writesPerSecond()))
                        .minus(took.elapsed()));
            }
        }
    }

    private boolean finished() {
        return status.written() >= options.maxDocuments() || !status.failures().isEmpty();
    }

    private void handle(List<DocumentScan.Found> documents) {
        for (int i = 0; i < documents.size() && !finished(); i++) {
            DocumentScan.Found document = documents.get(i);
            jobAction.of(new JobHit(document, fields)).ifPresentOrElse(write -> add(document, write), status::addNoop);
        }
        flush();
    }

    /**
     * Retries the conflicts. Most succeed on a second plain try. A document that has changed again may keep changing,
     * so it is locked.
     */
    private void recheckChanged() {
        Lists.partition(takeChanged(), RECHECKS_AT_A_TIME).forEach(this::recheck);
        for (int round = 0; round < LOCKED_ROUNDS; round++) {
            takeChanged().forEach(this::recheckUnderLock);
        }
        takeChanged().forEach(conflict -> status.add(conflict.result(), false));
    }

    private List<Conflict> takeChanged() {
        List<Conflict> taken = List.copyOf(changed);
        changed.clear();
        return taken;
    }

    private void recheck(List<Conflict> conflicts) {
        if (!finished()) {
            List<DocumentScan.Found> matching = recheck.stillMatching(Lists.transform(conflicts, Conflict::document));
            status.addRechecks(conflicts.size(), matching.size());
            handle(matching);
        }
    }

    private void recheckUnderLock(Conflict conflict) {
        if (finished()) {
            return;
        }
        DocumentScan.Found stale = conflict.document();
        try (DocumentLock lock = recheck.newLock(stale.shard())) {
            StepResult.Found latest = lock.acquire(stale.id());
            if (latest == null) {
                changed.add(conflict);
                return;
            }
            recheck.ifMatching(stale, latest.document())
                    .flatMap(document -> jobAction.of(new JobHit(document, fields)))
                    .ifPresentOrElse(
                            write -> record(stale, lock.releaseWith(write).orElse(conflict.result())), status::addNoop);
        }
    }

    private void add(DocumentScan.Found document, WriteRequest write) {
        pending.add(new Planned(document, write));
        pendingBytes +=
                write.action() instanceof WriteAction.Put put ? put.source().size() : 0;
        // The writes are flushed near the limit because only their outcomes tell whether it is reached: a conflict does
        // not count.
        if (pendingBytes > MAX_PENDING_BYTES || status.written() + pending.size() >= options.maxDocuments()) {
            flush();
        }
    }

    private void flush() {
        if (!pending.isEmpty()) {
            List<WriteResult> results = writes.write(
                    pending.stream().map(Planned::write).toList(),
                    options.acknowledgement().withoutRefresh());
            Streams.forEachPair(pending.stream().map(Planned::document), results.stream(), this::record);
            pending.clear();
            pendingBytes = 0;
        }
    }

    private void record(DocumentScan.Found document, WriteResult result) {
        boolean conflict = result.outcome() instanceof WriteOutcome.Failed(Failure failure)
                && failure.is(ErrorType.VERSION_CONFLICT_ENGINE);

        if (conflict && options.conflicts() == JobOptions.Conflicts.RECHECK) {
            changed.add(new Conflict(document, result));
        } else {
            status.add(result, options.conflicts() == JobOptions.Conflicts.PROCEED);
        }
    }

    private void pause(Duration owed) {
        if (!owed.isPositive()) {
            return;
        }
        Duration pause = Collections.min(List.of(owed, LONGEST_PAUSE));
        try {
            Thread.sleep(pause);
            status.addPause(pause);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ErrorType.UNAVAILABLE_SHARDS.exception("the node is stopping");
        }
    }
}
