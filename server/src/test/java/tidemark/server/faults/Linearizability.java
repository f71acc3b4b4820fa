package tidemark.server.faults;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import tidemark.server.faults.HistoryOperation.Step;

/**
 * Looks for one order of a document's operations that respects real time and explains every answer. It is Wing and
 * Gong's search, with Lowe's memory of the places already tried.
 */
final class Linearizability {
    /** The operations that have been put in order, and the state that they leave. */
    private record Place(BitSet done, long value) {}

    private final List<HistoryOperation> history;

    private Linearizability(Collection<HistoryOperation> operations) {
        history = operations.stream()
                .sorted(Comparator.comparingLong(HistoryOperation::start))
                .toList();
    }

    /** Empty if there is such an order; otherwise the operation that the longest attempt could not explain. */
    static Optional<HistoryOperation> findUnexplained(Collection<HistoryOperation> operations) {
        return new Linearizability(operations).search();
    }

    private Optional<HistoryOperation> search() {
        Deque<Place> open = new ArrayDeque<>(List.of(new Place(new BitSet(), HistoryOperation.ABSENT)));
        Set<Place> seen = new HashSet<>();
        HistoryOperation furthest = null;
        while (!open.isEmpty()) {
            Place place = open.pop();
            Optional<HistoryOperation> due = pending(place)
                    .mapToObj(history::get)
                    .filter(HistoryOperation::isCertain)
                    .min(Comparator.comparingLong(HistoryOperation::end));
            if (due.isEmpty()) {
                return Optional.empty();
            }
            if (furthest == null || due.get().end() > furthest.end()) {
                furthest = due.get();
            }
            moves(place, due.get().end()).stream().filter(seen::add).forEach(open::push);
        }
        return Optional.ofNullable(furthest);
    }

    /** Whatever comes next must have started before the first pending operation ended. The likeliest move is last. */
    private List<Place> moves(Place place, long deadline) {
        List<Place> moves = new ArrayList<>();
        for (int next : pending(place)
                .takeWhile(i -> history.get(i).start() <= deadline)
                .toArray()) {
            HistoryOperation operation = history.get(next);
            boolean fits = switch (operation.step()) {
                case Step.Saw(long value) -> value == place.value();
                case Step.Conflicted(long expected) -> expected != place.value();
                case Step.Swapped swap -> swap.expected() == place.value();
                case Step.Wrote write -> true;
            };
            if (!fits) {
                continue;
            }
            BitSet done = (BitSet) place.done().clone();
            done.set(next);
            long value;
            if (operation.step() instanceof Step.Swapped swap) {
                value = swap.next();
            } else if (operation.step() instanceof Step.Wrote write) {
                value = write.next();
            } else {
                // It changes nothing, so taking it at once rules out no order.
                return List.of(new Place(done, place.value()));
            }
            moves.add(operation.isCertain() ? moves.size() : 0, new Place(done, value));
        }
        return moves;
    }

    private IntStream pending(Place place) {
        return IntStream.range(0, history.size()).filter(i -> !place.done().get(i));
    }
}
