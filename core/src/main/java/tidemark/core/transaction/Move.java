package tidemark.core.transaction;

import java.util.List;
import java.util.function.Function;
import tidemark.core.log.Command;

/** Where a conversation with partitions stands. It may be dropped at any point, as if its process had died. */
public sealed interface Move<R> {

    /** Send these side by side, and go on with their responses, in the same order. */
    record Ask<R>(List<Message> messages, Function<List<Response>, Move<R>> then) implements Move<R> {}

    /** Send this, and go on without waiting to hear of it. */
    record Tell<R>(Message message, Move<R> then) implements Move<R> {}

    record Done<R>(R result) implements Move<R> {}

    static <R> Move<R> ask(int partition, Command command, Function<Response, Move<R>> then) {
        return new Ask<>(List.of(new Message(partition, command)), responses -> then.apply(responses.getFirst()));
    }

    static <R> Move<R> askAll(List<Integer> partitions, Command command, Function<List<Response>, Move<R>> then) {
        return new Ask<>(
                partitions.stream()
                        .map(partition -> new Message(partition, command))
                        .toList(),
                then);
    }
}
