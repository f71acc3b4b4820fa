package tidemark.core.transaction;

import java.util.List;
import java.util.function.Function;
import tidemark.core.log.Command;

/**
 * The next action of a protocol such as two-phase commit. The protocol must stay safe if it stops at any step, as in a
 * crash.
 */
public sealed interface ProtocolStep<R> {

    /** Sends these requests in parallel, and continues with their responses in the same order. */
    record Ask<R>(List<PartitionRequest> messages, Function<List<PartitionResponse>, ProtocolStep<R>> then)
            implements ProtocolStep<R> {}

    /** Sends this request, and continues without waiting for its response. */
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
