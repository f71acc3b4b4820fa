package tidemark.topology.machine;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.JournalAttempt;
import tidemark.core.log.JournalEntry;
import tidemark.core.log.JournalRecording;
import tidemark.core.log.LogLimits;
import tidemark.core.log.Transaction;
import tidemark.core.log.WritePosition;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteOutcome;
import tidemark.topology.state.JournalExpiries;
import tidemark.topology.state.JournalTable;
import tidemark.topology.state.JournalTable.Head;
import tidemark.topology.state.JournalTable.Pending;
import tidemark.topology.state.Store;
import tidemark.topology.state.Stores;

/**
 * Keeps the journals, for one command. An effect and its entry are stored together, and a recall shuts out earlier
 * attempts. So an attempt that has recalled every partition's journal knows all that will ever have been done before it.
 */
final class JournalCommands {
    private static final int REMOVALS_PER_COMMAND = 2_500;
    private static final int RECALLED_ENTRIES = 2_500;
    private static final int RECALLED_BYTES = 4 << 20;

    private final JournalTable table;
    private final JournalExpiries expiries;
    private final long now;

    JournalCommands(Stores stores, long now) {
        this.table = new JournalTable(stores);
        this.expiries = new JournalExpiries(stores);
        this.now = now;
    }

    Answer record(Command.Recorded recorded, Supplier<Answer> run) {
        JournalRecording recording = recorded.recording();
        UUID journal = recording.attempt().journal();
        Head head = admit(recording.attempt()).orElse(null);
        if (head == null) {
            return new Answer.Superseded();
        }
        head = table.removeUnneeded(journal, head.inRound(recording.round()), REMOVALS_PER_COMMAND);
        Answer answer = run.get();
        Optional<JournalEntry> entry = entryFor(recording.memo(), answer);
        if (entry.isPresent() && recorded.command() instanceof Command.Prepare prepare) {
            table.hold(prepare.transaction(), new Pending(journal, entry.get()));
            head = head.plusPrepared(1);
        } else if (entry.isPresent()) {
            head = table.add(journal, head, entry.get());
        }
        table.setHead(journal, head);
        return answer;
    }

    /** Whoever ends a prepared transaction, its results reach the journal with its writes. Gives the answer back. */
    Answer finish(Transaction transaction, Answer answer) {
        table.take(transaction)
                .ifPresent(pending -> table.head(pending.journal()).ifPresent(before -> {
                    Head head = before.plusPrepared(-1);
                    if (answer instanceof Answer.Finished(Transaction.Decision decision, List<WritePosition> stamps)
                            && decision == Transaction.Decision.COMMITTED
                            && pending.entry().answer() instanceof Answer.Ran ran) {
                        head = table.add(
                                pending.journal(),
                                head,
                                new JournalEntry(pending.entry().memo(), ran.stamped(stamps)));
                    }
                    table.setHead(pending.journal(), head);
                }));
        return answer;
    }

    /** A transaction that an earlier attempt has prepared may still commit, so the journal is not whole until it ends. */
    Answer recall(Command.Recall recall, LogLimits limits) {
        UUID journal = recall.attempt().journal();
        Head head = admit(recall.attempt()).orElse(null);
        if (head == null) {
            return new Answer.Superseded();
        }
        table.setHead(journal, head);
        Store.ScanLimit page =
                new Store.ScanLimit(RECALLED_ENTRIES, Math.min(RECALLED_BYTES, limits.roomyAnswerBytes()));
        return head.prepared() > 0 ? new Answer.Busy() : table.read(journal, head, recall.from(), page);
    }

    /** The head as this attempt finds it, or none if the attempt is not to be obeyed. */
    private Optional<Head> admit(JournalAttempt attempt) {
        if (now > attempt.expiresAt()) {
            return Optional.empty();
        }
        Optional<Head> stored = table.head(attempt.journal());
        if (stored.isEmpty() && attempt.expiresAt() != JournalAttempt.NEVER) {
            expiries.addJournal(attempt);
        }
        Head head = stored.orElse(Head.EMPTY);
        return head.attempt() > attempt.number() ? Optional.empty() : Optional.of(head.of(attempt.number()));
    }

    /** Only what is final is kept. */
    private static Optional<JournalEntry> entryFor(byte[] memo, Answer answer) {
        if (answer instanceof Answer.Verdicts(List<Verdict> verdicts)) {
            List<Verdict> outcomes = verdicts.stream()
                    .map(verdict -> verdict instanceof WriteOutcome ? verdict : new Verdict.Deferred())
                    .toList();
            return outcomes.stream().anyMatch(WriteOutcome.class::isInstance)
                    ? Optional.of(new JournalEntry(memo, new Answer.Verdicts(outcomes)))
                    : Optional.empty();
        }
        return answer instanceof Answer.Ran || (answer instanceof Answer.Applied && memo.length > 0)
                ? Optional.of(new JournalEntry(memo, answer))
                : Optional.empty();
    }
}
