package tidemark.search.shard;

import java.time.Duration;
import java.util.Optional;
import org.apache.lucene.index.QueryTimeout;
import tidemark.search.context.SearchDeadline;

/**
 * Tells the work on one shard when to stop. Code that is stopped may go on with an incomplete result, so whoever owns
 * the timer must check the deadline at the end, and report {@link #hasFired}. For one thread.
 */
final class ShardTimer implements QueryTimeout {
    private final SearchDeadline deadline;
    private Optional<Duration> timeout;
    private boolean fired;

    /** @param timeout the request's own, for the query phase */
    ShardTimer(SearchDeadline deadline, Optional<Duration> timeout) {
        this.deadline = deadline;
        this.timeout = timeout;
    }

    @Override
    public boolean shouldExit() {
        boolean over = deadline.isOver(timeout);
        fired |= over;
        return over;
    }

    boolean hasFired() {
        return fired;
    }

    /** What has been found by the request's timeout is still fetched, so from here on only the deadline holds. */
    void endQueryPhase() {
        deadline.check();
        timeout = Optional.empty();
    }
}
