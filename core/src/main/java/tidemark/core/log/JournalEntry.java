package tidemark.core.log;

/** What a command did, beside the memo that came with it. */
public record JournalEntry(byte[] memo, Answer answer) {}
