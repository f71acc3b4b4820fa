package tidemark.core.log;

import java.time.Duration;
import java.util.UUID;

/**
 * A record of the commands topic: a command with all the outside input, such as the time, that the state machine may
 * use for it.
 *
 * @param id unique to this attempt. It matches the answer to the waiting caller. A resendable command has one from
 *     {@link CommandSlots}
 * @param time when the command was created, by the cluster clock
 * @param deadline once the partition's clock is past this, the command is refused
 * @param resendable whether the command may be appended twice. If so, its answer is kept until the deadline, and a
 *     duplicate gets that answer and has no effect
 * @param wallTime the owner's wall clock when it appended the command, in epoch milliseconds, or {@link #UNDATED}.
 *     Redis expiries and scripts use it, because clients compare those times with their own clocks
 * @param term the term of the owner that appended the command, or {@link #ANY_TERM}. It is refused in any other term
 * @param limits the topics' size limits when the owner appended the command
 */
public record Envelope(
        UUID id,
        long time,
        long deadline,
        boolean resendable,
        long wallTime,
        long term,
        LogLimits limits,
        Command command) {
    /** The time from a command's creation to its deadline, and so the longest that anyone waits for its answer. */
    public static final Duration TIMEOUT = Duration.ofSeconds(60);

    /** The wall time of a command that has not reached its owner yet, or was logged under version 1 of the rules. */
    public static final long UNDATED = 0;

    /** The term of a takeover, of a command that has not reached its owner yet, and under version 1 of the rules. */
    public static final long ANY_TERM = 0;

    /** A placeholder for a log offset that holds no command. It only advances the partition's position. */
    public static final Envelope NOTHING = new Envelope(new UUID(0, 0), 0, 0, false, new Command.Barrier());

    public Envelope(UUID id, long time, long deadline, boolean resendable, Command command) {
        this(id, time, deadline, resendable, UNDATED, ANY_TERM, LogLimits.FULL, command);
    }

    public Envelope carrying(Command other) {
        return new Envelope(id, time, deadline, resendable, wallTime, term, limits, other);
    }

    public Envelope dated(long epochMillis) {
        return new Envelope(id, time, deadline, resendable, epochMillis, term, limits, command);
    }

    public Envelope under(LogLimits other) {
        return new Envelope(id, time, deadline, resendable, wallTime, term, other, command);
    }

    public Envelope inTerm(long ownersTerm) {
        return new Envelope(id, time, deadline, resendable, wallTime, ownersTerm, limits, command);
    }

    /**
     * Wraps a command. The time must not lag behind the partition's clock, or the deadline could already
     * have passed.
     */
    public static Envelope of(UUID id, long time, boolean resendable, Command command) {
        return new Envelope(id, time, time + TIMEOUT.toMillis(), resendable, command);
    }
}
