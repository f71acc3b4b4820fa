package tidemark.topology.streams;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.topology.log.CommandsTopic;
import tidemark.topology.log.LogChecks;
import tidemark.topology.runtime.PartitionRuntime;

/**
 * Checks, before a takeover, that one partition of the commands topic has not lost commands that the stores hold. New
 * commands at those offsets would be skipped as already applied. If data loss is accepted, it fills the offsets instead.
 */
final class CommandLossCheck implements PartitionRuntime.LogCheck {
    private static final Logger LOG = LoggerFactory.getLogger(CommandLossCheck.class);

    /** A broker that was paused or cut off reports an old end until it learns that another leads the partition. */
    private static final Duration STALE_LEADER_TIMEOUT = Duration.ofSeconds(15);

    private final LogChecks checks;
    private final CommandsTopic log;
    private final TopicPartition commands;

    /** Runs while every answer says that the topic is too short. Checks never overlap. */
    private final Stopwatch tooShort = Stopwatch.createUnstarted();

    CommandLossCheck(LogChecks checks, CommandsTopic log, TopicPartition commands) {
        this.checks = checks;
        this.log = log;
        this.commands = commands;
    }

    @Override
    public CompletableFuture<?> requireCommandsUpTo(long position) {
        return checks.describeEnd(commands)
                .handleAsync(
                        (end, failure) -> {
                            if (failure != null) {
                                tooShort.reset();
                                throw new CompletionException(failure);
                            }
                            return check(end.offset(), position);
                        },
                        Thread::startVirtualThread);
    }

    private boolean check(long reportedEnd, long position) {
        // New commands may have filled the gap since, so the end offset alone would not show this loss.
        log.takeReusedOffset(commands.partition()).ifPresent(offset -> reportLoss(offset, position));
        long end = log.knownEnd(commands.partition()).orElseGet(() -> confirm(reportedEnd, position));
        if (end <= position) {
            reportLoss(end, position);
        }
        byte[] filler = CommandFormat.encode(Envelope.of(UUID.randomUUID(), 0, false, new Command.Barrier()));
        for (long offset = end; offset <= position; offset++) {
            log.append(commands.partition(), filler, failure -> {});
        }
        return true;
    }

    /** Returns the end offset, or fails if it is too low and may have come from a former leader. */
    private long confirm(long reportedEnd, long position) {
        long end = reportedEnd > position ? reportedEnd : checks.endOffsetFromNewClient(commands);
        if (end > position) {
            tooShort.reset();
            return end;
        }
        if (!tooShort.isRunning()) {
            tooShort.start();
        }
        if (tooShort.elapsed().compareTo(STALE_LEADER_TIMEOUT) < 0) {
            throw new TimeoutException("a former leader of " + commands + " may have answered");
        }
        return end;
    }

    private void reportLoss(long from, long position) {
        String loss = commands + " has lost its commands from offset " + from
                + " on. The changelogs have the effects of those up to " + position
                + ", but any write that was acknowledged after that is gone";
        if (!checks.settings().acceptDataLoss()) {
            throw new IllegalStateException(loss + "; bring back the brokers' files, restore a backup, or start every"
                    + " store and indexer node once with --accept-data-loss");
        }
        LOG.error("Going on as --accept-data-loss allows: {}", loss);
    }
}
