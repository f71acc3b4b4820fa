package tidemark.api.redis;

import tidemark.core.keys.CommandException;
import tidemark.core.keys.Reply;
import tidemark.core.memory.MemoryBudget;

/**
 * One connection's share of the node's heap: for the command being read, a queued transaction, and the reply being
 * written. What is small costs nothing, and so gets through whatever other clients hold. For one thread.
 */
final class ClientHeap implements AutoCloseable {
    private static final int FREE_BYTES = 32 << 10;

    private final MemoryBudget.Reservation share;
    private long forCommand;
    private long forTransaction;

    ClientHeap(MemoryBudget budget) {
        share = budget.newReservation();
    }

    static CommandException noRoom() {
        return new CommandException(
                "TRYAGAIN other clients hold the memory that this command needs; it was not applied");
    }

    /** Says whether the command being read may grow to this size. */
    boolean admitCommand(long bytes) {
        boolean fits = bytes <= FREE_BYTES || share.tryGrowTo(costOf(bytes) + forTransaction);
        forCommand = fits ? costOf(bytes) : 0;
        return fits;
    }

    /** The command stays paid for until the next {@link #settle}. */
    void commandWasRead() {
        forCommand = 0;
    }

    void admitTransaction(long bytes) {
        if (!share.tryGrowTo(costOf(bytes))) {
            throw noRoom();
        }
        forTransaction = costOf(bytes);
    }

    /** The reply of a write is never withheld, since it may be all that is left of what was popped. */
    Reply admitReply(Reply reply, boolean isOfARead) {
        long bytes = Reply.weight(reply);
        if (bytes > FREE_BYTES && !share.tryGrowTo(bytes)) {
            if (isOfARead) {
                return noRoom().reply();
            }
            share.resize(bytes);
        }
        return reply;
    }

    /** Gives back what the answered commands took. */
    void settle(long transactionBytes) {
        forTransaction = costOf(transactionBytes);
        share.resize(forCommand + forTransaction);
    }

    @Override
    public void close() {
        share.close();
    }

    private static long costOf(long requestBytes) {
        return requestBytes <= FREE_BYTES ? 0 : requestBytes * MemoryBudget.HEAP_PER_REQUEST_BYTE;
    }
}
