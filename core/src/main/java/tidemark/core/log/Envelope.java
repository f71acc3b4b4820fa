package tidemark.core.log;

import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A record of the commands topic: a command, and everything of the outside world that deciding it may use.
 *
 * @param id unique to this attempt; the answer finds its way back by it
 * @param time when it was made, by the cluster clock
 * @param deadline once the partition's clock is past this, the command is refused
 * @param resendable whether the log may hold it twice; if so, its answer is kept until the deadline, and a second copy
 *     gets that answer and has no effect
 * @param wallTime the owner's wall clock as it appended the command, in epoch milliseconds, or {@link #UNDATED}. Redis
 *     expiries and scripts go by it, since clients compare those with their own clocks
 * @param limits of the topics as the owner appended the command
 */
public record Envelope(
        UUID id, long time, long deadline, boolean resendable, long wallTime, LogLimits limits, Command command) {
    /** How long an attempt lives, and so the longest that anyone waits for its answer. */
    public static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** The wall time of a command that has not reached its owner yet, or was logged under version 1 of the rules. */
    public static final long UNDATED = 0;

    /** Stands for an offset of the log that holds no command. It moves the partition's position, and does nothing else. */
    public static final Envelope NOTHING = new Envelope(new UUID(0, 0), 0, 0, false, new Command.Barrier());

    public Envelope(UUID id, long time, long deadline, boolean resendable, Command command) {
        this(id, time, deadline, resendable, UNDATED, LogLimits.FULL, command);
    }

    public Envelope carrying(Command other) {
        return new Envelope(id, time, deadline, resendable, wallTime, limits, other);
    }

    public Envelope dated(long epochMillis) {
        return new Envelope(id, time, deadline, resendable, epochMillis, limits, command);
    }

    public Envelope under(LogLimits other) {
        return new Envelope(id, time, deadline, resendable, wallTime, other, command);
    }

    /** The time must not be behind the partition's clock, or the command could be born late. */
    public static Envelope at(long time, boolean resendable, Command command) {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        return new Envelope(
                new UUID(random.nextLong(), random.nextLong()), time, time + TIMEOUT.toMillis(), resendable, command);
    }
}
