package tidemark.core.transaction;

import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Decision;

/**
 * Ends a transaction that has outlived its time: proposes to abandon it at home, and has the other partitions follow
 * the answer. Any number of these may run beside each other, and beside a coordinator that is only slow.
 */
public final class TransactionRecovery {

    private TransactionRecovery() {}

    /** The result says whether every partition has now ended the transaction. */
    public static ProtocolStep<Boolean> of(Transaction transaction) {
        return ProtocolStep.ask(
                transaction.home(),
                new Command.Finish(transaction, Decision.ABANDONED, true),
                response -> response instanceof PartitionResponse.Answered(Answer.Finished end)
                        ? spread(transaction, end.decision() == Decision.COMMITTED)
                        : new ProtocolStep.Done<>(false));
    }

    /** Home forgets a commit only once all have applied it, so to abandon a forgotten transaction undoes nothing. */
    private static ProtocolStep<Boolean> spread(Transaction transaction, boolean committed) {
        Command finish = new Command.Finish(transaction, committed ? Decision.COMMITTED : Decision.ABANDONED, false);
        return ProtocolStep.askAll(transaction.others(), finish, responses -> {
            boolean allEnded = responses.stream().allMatch(PartitionResponse.Answered.class::isInstance);
            return committed && allEnded
                    ? ProtocolStep.ask(
                            transaction.home(), new Command.Forget(transaction), last -> new ProtocolStep.Done<>(true))
                    : new ProtocolStep.Done<>(allEnded);
        });
    }
}
