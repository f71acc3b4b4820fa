package tidemark.api.search;

import java.time.Duration;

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
}
