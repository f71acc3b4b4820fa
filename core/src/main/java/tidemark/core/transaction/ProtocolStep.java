package tidemark.core.transaction;

import java.util.List;
import java.util.function.Function;
import tidemark.core.log.Command;

/** Where a conversation with partitions stands. It may be dropped at any point, as if its process had died. */
public sealed interface ProtocolStep<R> {

    /** Send these side by side, and go on with their responses, in the same order. */
    record Ask<R>(List<PartitionRequest> messages, Function<List<PartitionResponse>, ProtocolStep<R>> then)
            implements ProtocolStep<R> {}

    /** Send this, and go on without waiting to hear of it. */
    record Tell<R>(PartitionRequest message, ProtocolStep<R> then) implements ProtocolStep<R> {}

    record Done<R>(R result) implements ProtocolStep<R> {}

    static <R> ProtocolStep<R> ask(int partition, Command command, Function<PartitionResponse, ProtocolStep<R>> then) {
        return new Ask<>(
                List.of(new PartitionRequest(partition, command)), responses -> then.apply(responses.getFirst()));
    }

    static <R> ProtocolStep<R> askAll(
            List<Integer> partitions, Command command, Function<List<PartitionResponse>, ProtocolStep<R>> then) {
        return new Ask<>(
                partitions.stream()
                        .map(partition -> new PartitionRequest(partition, command))
                        .toList(),
                then);
    }
}
