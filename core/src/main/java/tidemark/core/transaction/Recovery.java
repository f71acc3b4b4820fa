package tidemark.core.transaction;

import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Fate;

/**
 * Ends a transaction that has outlived its time: proposes to abandon it at home, and has the other partitions follow
 * the answer. Any number of these may run beside each other, and beside a coordinator that is only slow.
 */
public final class Recovery {

    private Recovery() {}

    /** The result says whether every partition has now ended the transaction. */
    public static Move<Boolean> of(Transaction transaction) {
        return Move.ask(
                transaction.home(),
                new Command.Finish(transaction, Fate.ABANDONED, true),
                response -> response instanceof Response.Answered(Answer.Finished end)
                        ? spread(transaction, end.fate() == Fate.COMMITTED)
                        : new Move.Done<>(false));
    }

    /** Home forgets a commit only once all have applied it, so to abandon a forgotten transaction undoes nothing. */
    private static Move<Boolean> spread(Transaction transaction, boolean committed) {
        Command finish = new Command.Finish(transaction, committed ? Fate.COMMITTED : Fate.ABANDONED, false);
        return Move.askAll(transaction.others(), finish, responses -> {
            boolean allEnded = responses.stream().allMatch(Response.Answered.class::isInstance);
            return committed && allEnded
                    ? Move.ask(transaction.home(), new Command.Forget(transaction), last -> new Move.Done<>(true))
                    : new Move.Done<>(allEnded);
        });
    }
}
