package tidemark.cluster.search;

import java.time.Duration;
import tidemark.core.error.ErrorType;

/**
 * The limits on the searches of one node.
 *
 * @param running the searches that may run at once
 * @param longRunning how many more may run that have already taken long, so that they do not block quick ones
 * @param waiting the searches that may wait for their turn; each holds a thread that a write could have used
 * @param openContexts the scrolls and points in time that may be open together
 * @param deadline how long a search may take beyond its own {@code timeout}, if it has one
 */
public record SearchLimits(
        int processors,
        int running,
        int longRunning,
        int waiting,
        int openContexts,
        Duration longestKeepAlive,
        Duration deadline) {

    public static SearchLimits forProcessors(int processors) {
        int running = processors * 3 / 2 + 1;
        return new SearchLimits(processors, running, 3 * running, 128, 500, Duration.ofDays(1), Duration.ofMinutes(1));
    }

    void checkKeepAlive(Duration keepAlive) {
        if (keepAlive.isNegative() || keepAlive.compareTo(longestKeepAlive) > 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Keep alive for request (" + keepAlive.toSeconds()
                    + "s) is too large or negative. It must be less than (" + longestKeepAlive.toSeconds() + "s).");
        }
    }
}
