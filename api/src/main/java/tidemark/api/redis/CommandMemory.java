package tidemark.api.redis;

import org.jspecify.annotations.Nullable;
import tidemark.api.redis.wire.RequestReader;
import tidemark.core.keys.RedisException;
import tidemark.core.memory.MemoryBudget;
import tidemark.core.memory.SlowClients;

/**
 * What one connection holds of the node's memory budget for its commands: those that wait to run, the one that is
 * arriving, and a queued transaction. For one thread.
 */
final class CommandMemory implements RequestReader.Memory, AutoCloseable {
    /** A command or transaction this small is part of what any connection costs. */
    private static final int FREE_BYTES = 2 << 10;

    /** A parsed command of twenty bytes is half a dozen objects. */
    private static final int HEAP_PER_PIPELINED_BYTE = 12;

    private final MemoryBudget budget;
    private final MemoryBudget.Reservation reservation;
    private final Runnable disconnect;
    private long forPipeline;
    private long forArriving;
    private long forTransaction;
    private SlowClients.@Nullable Wait wait;

    CommandMemory(MemoryBudget budget, Runnable disconnect) {
        this.budget = budget;
        this.reservation = budget.newReservation();
        this.disconnect = disconnect;
    }

    static RedisException noRoom() {
        return new RedisException("TRYAGAIN other clients hold the memory that this command needs; it was not applied");
    }

    @Override
    public void chargeRead(int bytes) {
        forPipeline += (long) bytes * HEAP_PER_PIPELINED_BYTE;
        reservation.resize(total());
    }

    @Override
    public boolean admitReadAhead(int bytes) {
        long cost = (long) bytes * HEAP_PER_PIPELINED_BYTE;
        // Reading ahead only saves time, so it must not use what is kept for small work.
        boolean fits = budget.hasRoomForLargeWork(cost) && reservation.tryGrowTo(total() + cost);
        forPipeline += fits ? cost : 0;
        return fits;
    }

    @Override
    public boolean admitPart(long bytes) {
        if (bytes <= FREE_BYTES) {
            return true;
        }
        boolean fits = reservation.tryGrowTo(forPipeline + bytes + forTransaction);
        forArriving = fits ? bytes : 0;
        return fits;
    }

    /** The command stays paid for until the next {@link #settle}. */
    @Override
    public boolean admitCommand(long bytes) {
        forArriving = 0;
        if (forTransaction == 0) {
            stopWaiting();
        }
        return bytes <= FREE_BYTES || reservation.tryGrowTo(costOf(bytes) + forTransaction);
    }

    void admitTransaction(long bytes) {
        if (!reservation.tryGrowTo(costOf(bytes))) {
            throw noRoom();
        }
        forTransaction = costOf(bytes);
    }

    /** Gives back what the answered commands took. What remains is held until the client sends more. */
    void settle(long transactionBytes) {
        forPipeline = 0;
        forTransaction = costOf(transactionBytes);
        reservation.resize(total());
        if (total() == 0) {
            stopWaiting();
        } else if (wait == null) {
            wait = reservation.awaitClient(disconnect);
        }
    }

    @Override
    public void close() {
        stopWaiting();
        reservation.close();
    }

    /** The node has work to do for the client, which must not be disconnected as slow in the middle of it. */
    void stopWaiting() {
        if (wait != null) {
            wait.close();
            wait = null;
        }
    }

    private long total() {
        return forPipeline + forArriving + forTransaction;
    }

    private static long costOf(long requestBytes) {
        return requestBytes <= FREE_BYTES ? 0 : requestBytes * MemoryBudget.HEAP_PER_REQUEST_BYTE;
    }
}
