package tidemark.core.log;

/** One entry of a journal: a command's answer, and the memo that its sender attached. */
public record JournalEntry(byte[] memo, Answer answer) {}
