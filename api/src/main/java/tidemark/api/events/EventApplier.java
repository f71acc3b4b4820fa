package tidemark.api.events;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import tidemark.api.http.Reply;
import tidemark.api.rest.documents.OperationReplies;
import tidemark.api.rest.documents.ParsedOperation;
import tidemark.cluster.health.ActiveShardCount;
import tidemark.cluster.journal.Journal;
import tidemark.cluster.transaction.TransactionOperation;
import tidemark.cluster.transaction.TransactionResult;
import tidemark.cluster.write.RefreshPolicy;
import tidemark.cluster.write.UnexpectedFailures;
import tidemark.cluster.write.WriteOptions;
import tidemark.cluster.write.WriteRequest;
import tidemark.cluster.write.WriteResult;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.error.TidemarkException;

/** Applies the events of one partition in order, through a journal in which each has its offset for a number. */
record EventApplier(Journal journal, OperationReplies replies) {
    private static final WriteOptions WANTED =
            new WriteOptions(RefreshPolicy.NONE, ActiveShardCount.ONE, Duration.ofSeconds(10));

    /** A block on one index must not hold up the events for the others, though its status may be 429. */
    static boolean isFinal(Failure failure) {
        return !failure.isTransient();
    }

    /** Takes the first event, and with a write all that can go in the same call. Gives a result for each that it took. */
    List<EventResult> runNext(Deque<Event> events) {
        Event first = events.getFirst();
        return switch (first.ask()) {
            case Event.Write write -> write(events);
            case Event.Unreadable(Reply reply) -> List.of(new EventResult(events.removeFirst(), reply));
            case Event.Read(ParsedOperation asked) ->
                transact(events.removeFirst(), List.of(asked), result -> replies.ofRead(asked, result));
            case Event.Transaction(List<ParsedOperation> asked) ->
                transact(events.removeFirst(), asked, result -> replies.ofTransaction(asked, result, WANTED.refresh()));
        };
    }

    private List<EventResult> write(Deque<Event> events) {
        List<Event> taken = new ArrayList<>();
        List<Long> offsets = new ArrayList<>();
        List<WriteRequest> requests = new ArrayList<>();
        while (!events.isEmpty()
                && (events.getFirst().ask() instanceof Event.Write
                        || events.getFirst().ask() instanceof Event.Unreadable)) {
            Event event = events.removeFirst();
            taken.add(event);
            if (event.ask() instanceof Event.Write write) {
                offsets.add(event.offset());
                requests.add(write.request());
            }
        }
        Iterator<WriteResult> written = journal.write(offsets, requests, WANTED).iterator();
        List<EventResult> results = new ArrayList<>(taken.size());
        for (Event event : taken) {
            if (event.ask() instanceof Event.Write write) {
                results.add(resultOf(event, () -> replies.ofWrite(write.asked(), written.next())));
            } else if (event.ask() instanceof Event.Unreadable(Reply reply)) {
                results.add(new EventResult(event, reply));
            }
        }
        return results;
    }

    private List<EventResult> transact(Event event, List<ParsedOperation> asked, Function<TransactionResult, Reply> render) {
        List<TransactionOperation> operations =
                asked.stream().map(ParsedOperation::operation).toList();
        TransactionResult result;
        try {
            result = journal.transact(event.offset(), operations, WANTED);
        } catch (TidemarkException e) {
            return List.of(new EventResult(event, Reply.error(e.failure())));
        }
        return List.of(resultOf(event, () -> render.apply(result)));
    }

    private static EventResult resultOf(Event event, Supplier<Reply> render) {
        try {
            return new EventResult(event, UnexpectedFailures.contain(render));
        } catch (TidemarkException e) {
            Failure failure = ErrorType.OUTCOME_UNKNOWN
                    .failure("the event was decided, but its answer could not be written")
                    .causedBy(e.failure());
            return new EventResult(event, Reply.error(failure));
        }
    }
}
