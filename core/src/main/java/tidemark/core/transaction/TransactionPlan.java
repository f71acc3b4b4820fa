package tidemark.core.transaction;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tidemark.core.keys.KeyBatch;
import tidemark.core.log.Command;
import tidemark.core.log.JournalRecording;
import tidemark.core.log.KeyCommit;
import tidemark.core.log.TransactionStep;

/**
 * The steps of a transaction in order, each with the partition that holds its document.
 *
 * @param recording if given, each partition's results go into its journal when the transaction commits there
 */
public record TransactionPlan(
        List<PartitionStep> steps,
        @Nullable KeyCommit keyCommit,
        @Nullable JournalRecording recording) {

    public TransactionPlan(List<PartitionStep> steps, @Nullable KeyCommit keyCommit) {
        this(steps, keyCommit, null);
    }

    public record PartitionStep(int partition, TransactionStep step) {}

    /** Returns the partitions that take part, in ascending order. */
    public List<Integer> partitions() {
        Stream<Integer> ofKeyCommit = keyCommit == null ? Stream.of() : Stream.of(KeyBatch.PARTITION);
        return Stream.concat(ofKeyCommit, steps.stream().map(PartitionStep::partition))
                .distinct()
                .sorted()
                .toList();
    }

    Command withRecording(Command command) {
        return recording == null ? command : new Command.Recorded(recording, command);
    }

    Command withKeyCommit(Command commit) {
        return keyCommit == null ? commit : new Command.Conclude(commit, keyCommit);
    }

    /** Returns the positions of a partition's steps, among those that come before {@code end}. */
    List<Integer> positionsOn(int partition, int end) {
        return IntStream.range(0, end)
                .filter(position -> steps.get(position).partition() == partition)
                .boxed()
                .toList();
    }

    List<TransactionStep> stepsAt(List<Integer> positions) {
        return positions.stream().map(position -> steps.get(position).step()).toList();
    }
}
