package tidemark.api.search;

import java.time.Duration;
import tidemark.core.error.ErrorType;

/**
 * How much searching one node takes on.
 *
 * @param running the searches that may run at once
 * @param waiting the searches that may wait for their turn; each holds a thread that a write could have used
 * @param openViews the scrolls and points in time that may be open together
 */
public record SearchLimits(int processors, int running, int waiting, int openViews, Duration longestKeepAlive) {

    public static SearchLimits forProcessors(int processors) {
        return new SearchLimits(processors, processors * 3 / 2 + 1, 128, 500, Duration.ofDays(1));
    }

    void checkKeepAlive(Duration keepAlive) {
        if (keepAlive.isNegative() || keepAlive.compareTo(longestKeepAlive) > 0) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("Keep alive for request (" + keepAlive.toSeconds()
                    + "s) is too large or negative. It must be less than (" + longestKeepAlive.toSeconds() + "s).");
        }
    }
}
