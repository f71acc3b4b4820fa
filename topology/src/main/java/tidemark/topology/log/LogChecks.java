package tidemark.topology.log;

import static org.apache.kafka.common.IsolationLevel.READ_COMMITTED;
import static org.apache.kafka.common.IsolationLevel.READ_UNCOMMITTED;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult.ListOffsetsResultInfo;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.TimeoutException;
import tidemark.core.log.PartitionProgress;
import tidemark.topology.log.LogReader.Marker;

/**
 * Asks Kafka whether the commands topic and the changelogs still hold what a store or an owner relies on. No result
 * depends on a clock. Any thread may call. A call that gets no answer fails with Kafka's {@link TimeoutException}, on
 * which Streams retries.
 *
 * <p>Every command ends with a marker record, and all markers have the same key, so compaction leaves only the last
 * marker of the range that it has cleaned. If a marker is still in a changelog, compaction has therefore dropped
 * nothing that came after it.
 */
public record LogChecks(Admin admin, StreamsSettings settings) {
    private static final int TIMEOUT_MILLIS = 3_000;

    /** Whether a store whose last command is {@code last} misses nothing if it reads on from the offset. */
    public boolean canResume(TopicPartition changelog, long nextOffset, PartitionProgress last) {
        long end = awaitEndOffset(changelog);
        if (nextOffset > end) {
            return false;
        }
        try (LogReader reader = new LogReader(settings.connection(), READ_COMMITTED)) {
            Optional<PartitionProgress> found =
                    reader.lastMarker(changelog, nextOffset, any -> true).map(Marker::progress);
            if (found.isEmpty() || found.get().position() < last.position()) {
                // A standby stores its offset only now and then, so its files may be ahead of that.
                found = reader.firstMarker(
                                changelog,
                                nextOffset,
                                end,
                                marker -> marker.progress().position() >= last.position())
                        .map(Marker::progress);
            }
            return found.equals(Optional.of(last));
        }
    }

    /** Whether compaction has dropped nothing from this offset on. */
    public boolean isUncompactedFrom(TopicPartition changelog, long offset) {
        try (LogReader reader = new LogReader(settings.connection(), READ_COMMITTED)) {
            return reader.lastMarker(changelog, offset, any -> true).isPresent();
        }
    }

    /**
     * Returns whether this range of the commands topic never held a record. Kafka's transaction markers use offsets
     * too.
     */
    public boolean holdsNoCommands(int partition, long from, long to) {
        TopicPartition commands = new TopicPartition(settings.topics().commands(), partition);
        try (LogReader reader = new LogReader(settings.connection(), READ_UNCOMMITTED)) {
            if (reader.startOffset(commands) > from) {
                return false;
            }
            AtomicBoolean found = new AtomicBoolean();
            reader.read(commands, from, to, record -> {
                found.set(true);
                // One record settles it, so the read stops.
                return false;
            });
            return !found.get();
        }
    }

    /**
     * Asks for the offset that the partition's next record will get, counting the records of open Kafka transactions.
     */
    public CompletableFuture<ListOffsetsResultInfo> describeEnd(TopicPartition partition) {
        ListOffsetsOptions options = new ListOffsetsOptions().timeoutMs(TIMEOUT_MILLIS);
        return admin.listOffsets(Map.of(partition, OffsetSpec.latest()), options)
                .partitionResult(partition)
                .toCompletionStage()
                .toCompletableFuture();
    }

    /** Asks through a client of its own, since the admin client goes on asking the leader that it knows. */
    public long endOffsetFromNewClient(TopicPartition partition) {
        try (LogReader reader = new LogReader(settings.connection(), READ_UNCOMMITTED)) {
            return reader.endOffset(partition);
        }
    }

    public long awaitEndOffset(TopicPartition partition) {
        return await(describeEnd(partition), "where " + partition + " ends").offset();
    }

    private static <T> T await(Future<T> answer, String question) {
        try {
            return answer.get();
        } catch (ExecutionException e) {
            throw new TimeoutException("could not learn " + question + ": " + e.getMessage());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
