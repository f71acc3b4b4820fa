package tidemark.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import tidemark.core.error.ErrorType;

/** Pauses between the retries of one call, for longer each time, and gives up when the call has failed for too long. */
public final class Backoff {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration QUIET = Duration.ofSeconds(2);
    private static final long LONGEST_PAUSE_MILLIS = 2_000;

    private final Terminal terminal;
    private final Stopwatch failing = Stopwatch.createUnstarted();
    private long pauseMillis = 50;
    private boolean told;

    public Backoff(Terminal terminal) {
        this.terminal = terminal;
    }

    /** Returns whether an error is transient, so that a retry may succeed. */
    public static boolean isTransient(int status, JsonNode error) {
        String type = error.path("type").asText();
        return status == 429
                || (status >= 502 && status <= 504 && !type.equals(ErrorType.CLUSTER_BLOCK.wireName()))
                || type.equals(ErrorType.OUTCOME_UNKNOWN.wireName());
    }

    public void pause(String why) {
        if (!failing.isRunning()) {
            failing.start();
        }
        if (failing.elapsed().compareTo(TIMEOUT) > 0) {
            throw new ClientException("gave up after " + TIMEOUT.toSeconds() + " s: " + why);
        }
        if (!told && failing.elapsed().compareTo(QUIET) > 0) {
            terminal.warn("Still trying: " + why);
            told = true;
        }
        Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(pauseMillis));
        pauseMillis = Math.min(2 * pauseMillis, LONGEST_PAUSE_MILLIS);
    }
}
