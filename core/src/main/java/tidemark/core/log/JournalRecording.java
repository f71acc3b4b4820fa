package tidemark.core.log;

/**
 * How a command goes into a journal.
 *
 * @param round if this is higher than any before, the work has no more use for what the journal holds so far
 * @param memo what its author will need to understand the answer; the partition does not read it
 */
public record JournalRecording(JournalAttempt attempt, long round, byte[] memo) {}
