package tidemark.topology.changefeed;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.LogLimits;
import tidemark.topology.topics.LogTopics;

/**
 * Creates the changes topic when it is first needed, and again if someone deletes it, because Streams cannot commit
 * while a record waits for a missing topic. Any thread may call.
 */
public final class ChangesTopicCreator {
    private static final Logger LOG = LoggerFactory.getLogger(ChangesTopicCreator.class);
    private static final long CHECK_INTERVAL_SECONDS = 3;

    private final LogTopics topics;
    private final LogLimits limits;
    private final ScheduledExecutorService timer;
    private volatile boolean started;

    public ChangesTopicCreator(LogTopics topics, LogLimits limits, ScheduledExecutorService timer) {
        this.limits = limits;
        this.topics = topics;
        this.timer = timer;
    }

    boolean isStarted() {
        return started;
    }

    /**
     * Creates the topic and starts checking it periodically. A second caller waits for the first, or its record could
     * make a broker create the topic with default settings.
     */
    // The task runs until the timer is shut down, and reports its own failures.
    @SuppressWarnings("FutureReturnValueIgnored")
    synchronized void start() {
        if (!started) {
            createIfMissing();
            started = true;
            try {
                timer.scheduleWithFixedDelay(
                        this::createIfMissing, CHECK_INTERVAL_SECONDS, CHECK_INTERVAL_SECONDS, TimeUnit.SECONDS);
            } catch (RejectedExecutionException e) {
                LOG.debug("The node is stopping", e);
            }
        }
    }

    private void createIfMissing() {
        try {
            topics.prepareChanges(limits);
        } catch (ExecutionException | IllegalArgumentException e) {
            LOG.warn(
                    "Could not make sure that {} exists; writes wait for it: {}",
                    topics.topics().changes(),
                    e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
