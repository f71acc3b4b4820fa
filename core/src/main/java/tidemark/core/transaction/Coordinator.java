package tidemark.core.transaction;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.keys.Reply;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Stamp;
import tidemark.core.log.StepResult;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Fate;
import tidemark.core.write.Verdict;

/**
 * Leads one attempt at a transaction. It stores nothing: if it dies, {@link Recovery} ends the attempt.
 *
 * <p>Partitions are locked one at a time and in ascending order, so no two transactions can wait for each other. A
 * transaction takes effect when its home partition commits it, at which moment it holds all its locks.
 */
public final class Coordinator {
    /** Each partition bounds its own share, but there may be hundreds of them. */
    private static final long MAX_RETURNED_BYTES = 64 << 20;

    /**
     * How the attempt waits for locks.
     *
     * @param since when the request began; the transaction that has waited longest goes first
     * @param mayGoOn asked each time that a lock was met
     */
    public record Patience(long since, BooleanSupplier mayGoOn) {}

    private final Plan plan;
    private final Transaction transaction;
    private final Patience patience;
    private final Map<Integer, StepResult> results = new TreeMap<>();
    private final List<Integer> locked = new ArrayList<>();
    private Ending.@Nullable Halted firstHalt;
    private boolean changesSomething;

    /** Null until the finale, if there is one, has been heard of. */
    private @Nullable List<Reply> keyReplies;

    private Coordinator(Plan plan, Transaction transaction, Patience patience) {
        this.plan = plan;
        this.transaction = transaction;
        this.patience = patience;
        this.changesSomething = plan.finale() != null || plan.recording() != null;
        this.keyReplies = plan.finale() == null ? List.of() : null;
    }

    public static Move<Ending> begin(Plan plan, UUID id, long expiresAt, Patience patience) {
        Coordinator coordinator = new Coordinator(plan, new Transaction(id, expiresAt, plan.partitions()), patience);
        return plan.partitions().size() == 1 ? coordinator.runAtOnce() : coordinator.prepare(0);
    }

    private Move<Ending> runAtOnce() {
        Command command = new Command.Transact(
                plan.steps().stream().map(Plan.Placed::step).toList());
        return askUntilFree(
                transaction.home(),
                plan.recorded(plan.concluding(command)),
                response -> new Move.Done<>(
                        switch (response) {
                            case Response.Answered(Answer.Ran ran) -> new Ending.Committed(ran.results(), List.of());
                            case Response.Answered(Answer.Concluded(Answer.Ran ran, List<Reply> replies)) ->
                                new Ending.Committed(ran.results(), replies);
                            case Response.Answered(Answer.Halted halted) ->
                                new Ending.Halted(halted.step(), halted.verdict());
                            case Response.Answered(Answer other) -> declined(other);
                            case Response.Lost(Failure failure) -> new Ending.Failed(failure);
                        }));
    }

    /** After a step has failed, the steps before it still run, since one of them may be the first to fail. */
    private Move<Ending> prepare(int turn) {
        if (turn == transaction.partitions().size()) {
            return firstHalt == null && changesSomething ? commit() : release();
        }
        int partition = transaction.partitions().get(turn);
        List<Integer> positions =
                plan.positionsOn(partition, firstHalt == null ? plan.steps().size() : firstHalt.position());
        if (firstHalt != null && positions.isEmpty()) {
            return prepare(turn + 1);
        }
        Command command = plan.recorded(new Command.Prepare(transaction, plan.stepsAt(positions)));
        return askUntilFree(partition, command, response -> {
            locked.add(partition);
            return switch (response) {
                case Response.Answered(Answer.Ran ran) -> {
                    Streams.forEachPair(positions.stream(), ran.results().stream(), results::put);
                    changesSomething |= ran.writes() > 0;
                    yield results.values().stream()
                                            .mapToLong(StepResult::weight)
                                            .sum()
                                    > MAX_RETURNED_BYTES
                            ? rollBack(new Ending.Failed(ErrorType.CONTENT_TOO_LONG.failure(
                                    "a transaction may return at most " + MAX_RETURNED_BYTES + " bytes of documents")))
                            : prepare(turn + 1);
                }
                case Response.Answered(Answer.Halted halted) -> {
                    firstHalt = new Ending.Halted(positions.get(halted.step()), halted.verdict());
                    yield prepare(turn + 1);
                }
                case Response.Answered(Answer.Expired(long clock)) -> rollBack(new Ending.Expired(clock));
                case Response.Answered(Answer other) -> throw unexpected(other);
                case Response.Lost(Failure failure) -> rollBack(notApplied(failure));
            };
        });
    }

    private Move<Ending> askUntilFree(int partition, Command command, Function<Response, Move<Ending>> then) {
        return Move.ask(partition, command, response -> {
            if (!(response instanceof Response.Answered(Answer.Busy()))) {
                return then.apply(response);
            }
            Command retry = command instanceof Command.Retry ? command : new Command.Retry(patience.since(), command);
            return patience.mayGoOn().getAsBoolean()
                    ? askUntilFree(partition, retry, then)
                    : rollBack(new Ending.Failed(Verdict.Locked.timedOut()));
        });
    }

    /** No commit was proposed, so none can follow, and nobody need wait for the locks to go. */
    private Move<Ending> rollBack(Ending ending) {
        Move<Ending> move = new Move.Done<>(ending);
        for (int partition : locked) {
            move = new Move.Tell<>(
                    new Message(
                            partition,
                            new Command.Finish(transaction, Fate.ROLLED_BACK, partition == transaction.home())),
                    move);
        }
        return move;
    }

    /** There is nothing to apply. What was read is one snapshot if home confirms that no lock was taken away. */
    private Move<Ending> release() {
        Ending ending = firstHalt == null ? committed() : firstHalt;
        locked.removeFirst();
        return Move.ask(
                transaction.home(),
                propose(Fate.ROLLED_BACK),
                response -> rollBack(
                        switch (response) {
                            case Response.Answered(Answer.Finished end) when end.fate() == Fate.ROLLED_BACK -> ending;
                            case Response.Answered other -> new Ending.Expired(transaction.expiresAt());
                            case Response.Lost(Failure failure) -> notApplied(failure);
                        }));
    }

    private Move<Ending> commit() {
        return Move.ask(transaction.home(), plan.concluding(propose(Fate.COMMITTED)), response -> switch (response) {
            case Response.Answered(Answer answer) -> follow(answer);
            case Response.Lost(Failure failure) ->
                failure.is(ErrorType.OUTCOME_UNKNOWN) ? settle(failure) : rollBack(notApplied(failure));
        });
    }

    /** The commit may yet arrive. Whichever of the two proposals reaches home first is the fate. */
    private Move<Ending> settle(Failure unknown) {
        return Move.ask(
                transaction.home(),
                propose(Fate.ABANDONED),
                response -> response instanceof Response.Answered(Answer answer)
                        ? follow(answer)
                        : new Move.Done<>(new Ending.Failed(unknown)));
    }

    private Move<Ending> follow(Answer fromHome) {
        if (fromHome instanceof Answer.Concluded concluded) {
            keyReplies = concluded.keyReplies();
            return follow(concluded.commit());
        }
        if (!(fromHome instanceof Answer.Finished end)) {
            return rollBack(declined(fromHome));
        }
        return switch (end.fate()) {
            case COMMITTED -> {
                stamp(transaction.home(), end.stamps());
                yield Move.askAll(
                        transaction.others(), new Command.Finish(transaction, Fate.COMMITTED, false), this::collect);
            }
            case ROLLED_BACK, ABANDONED -> rollBack(new Ending.Expired(transaction.expiresAt()));
            case FORGOTTEN -> unknown("the transaction may or may not have been committed");
        };
    }

    private Move<Ending> collect(List<Response> responses) {
        for (int i = 0; i < responses.size(); i++) {
            if (!(responses.get(i) instanceof Response.Answered(Answer.Finished end) && end.fate() == Fate.COMMITTED)) {
                return unknown("the transaction was committed, but its results from partition ["
                        + transaction.others().get(i) + "] could not be had");
            }
            stamp(transaction.others().get(i), end.stamps());
        }
        return new Move.Tell<>(
                new Message(transaction.home(), new Command.Forget(transaction)), new Move.Done<>(committed()));
    }

    private Ending committed() {
        return keyReplies == null
                ? new Ending.Failed(ErrorType.OUTCOME_UNKNOWN.failure(
                        "the transaction was committed, but the replies of its commands were lost"))
                : new Ending.Committed(List.copyOf(results.values()), keyReplies);
    }

    private static Ending declined(Answer answer) {
        return switch (answer) {
            case Answer.WatchTripped() -> new Ending.WatchTripped();
            case Answer.Aborted(Failure failure) -> new Ending.Failed(failure);
            case Answer.Stale() -> new Ending.Stale();
            default -> throw unexpected(answer);
        };
    }

    private void stamp(int partition, List<Stamp> stamps) {
        for (int position : plan.positionsOn(partition, plan.steps().size())) {
            results.computeIfPresent(position, (same, result) -> result.stamped(stamps));
        }
    }

    private Command propose(Fate fate) {
        return new Command.Finish(transaction, fate, true);
    }

    private static Ending notApplied(Failure cause) {
        if (cause.is(ErrorType.CONTENT_TOO_LONG)) {
            return new Ending.Failed(cause);
        }
        return new Ending.Failed(ErrorType.UNAVAILABLE_SHARDS
                .failure("a partition could not be reached; the transaction was not applied")
                .causedBy(cause));
    }

    private static Move<Ending> unknown(String reason) {
        return new Move.Done<>(new Ending.Failed(ErrorType.OUTCOME_UNKNOWN.failure(reason)));
    }

    private static IllegalStateException unexpected(Answer answer) {
        return new IllegalStateException(
                "a partition answered " + answer.getClass().getSimpleName() + " out of turn");
    }
}
