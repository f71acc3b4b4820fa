package tidemark.core.log;

/**
 * Tells a partition to record a command's answer in a journal.
 *
 * @param round if this is higher than all earlier rounds, the journal's existing entries are no longer needed
 * @param memo what the sender needs to interpret the answer later. The partition stores it without reading it
 */
public record JournalRecording(JournalAttempt attempt, long round, byte[] memo) {}
