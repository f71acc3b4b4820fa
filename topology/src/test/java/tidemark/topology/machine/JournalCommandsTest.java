package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.topology.machine.TestPartition.index;
import static tidemark.topology.machine.TestPartition.operation;
import static tidemark.topology.machine.TestPartition.source;

import com.google.common.collect.ImmutableSortedSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.InternalKey;
import tidemark.core.log.JournalAttempt;
import tidemark.core.log.JournalRecording;
import tidemark.core.log.Operation;
import tidemark.core.log.StepResult;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Decision;
import tidemark.core.log.TransactionStep;
import tidemark.core.write.Revision;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.core.write.WriteOutcome;
import tidemark.topology.state.Store;

class JournalCommandsTest {
    private static final UUID JOURNAL = new UUID(7, 7);
    private static final UUID KEY = new UUID(1, 1);
    private static final UUID REQUEST = new UUID(2, 2);
    private static final byte[] MEMO = {1};
    private static final Optional<byte[]> REPLY = Optional.of(new byte[] {4, 2});

    private final TestPartition partition = new TestPartition();
    private final IndexMetadata index = partition.define(index(1, "{}", "{}"));

    @Test
    void aLaterAttemptLearnsWhatAnEarlierDidAndShutsItOut() {
        Answer first = record(attempt(1), 0, put("a"));
        partition.append(new Command.Retire(index.uuid()));

        assertThat(recall(attempt(2))).containsExactly(first);
        assertThat(record(attempt(1), 0, put("b"))).isEqualTo(new Answer.Superseded());
        assertThat(partition.append(new Command.Recall(attempt(1), 0))).isEqualTo(new Answer.Superseded());
    }

    @Test
    void whatMustBeTriedAgainLeavesNoEntry() {
        Command needsFields = new Command.Write(List.of(operation(
                index,
                "a",
                new WriteAction.Update(new WriteAction.Edit.Merge(source("{}"), true), source("{'new': 1}"), false),
                WriteCondition.NONE)));

        assertThat(((Answer.Verdicts) record(attempt(1), 0, needsFields)).verdicts())
                .singleElement()
                .isInstanceOf(Verdict.NeedsFields.class);
        assertThat(recall(attempt(2))).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"COMMITTED", "ABANDONED"})
    void aRecallWaitsForAPreparedTransactionAndFindsItOnlyIfItCommitted(Decision decision) {
        Transaction transaction = new Transaction(new UUID(3, 3), partition.time + 5_000, List.of(0, 1));
        record(attempt(1), 0, new Command.Prepare(transaction, List.of(new TransactionStep.Write(putOf("a")))));
        assertThat(partition.append(new Command.Recall(attempt(2), 0))).isEqualTo(new Answer.Busy());

        // Recovery sends this command without a journal, and may send it twice.
        partition.append(new Command.Finish(transaction, decision, false));
        partition.append(new Command.Finish(transaction, decision, false));

        WriteOutcome.Done created = new WriteOutcome.Done(WriteOutcome.Result.CREATED, new Revision(1, 0, 1), null);
        assertThat(recall(attempt(2)))
                .isEqualTo(
                        decision == Decision.COMMITTED
                                ? List.of(new Answer.Ran(List.of(new StepResult.Written(created)), 1))
                                : List.of());
    }

    @Test
    void aHigherRoundRemovesTheEntriesOfThoseBefore() {
        record(attempt(1), 0, put("a"));
        int withOneEntry = keysOfJournals();
        record(attempt(1), 0, put("b"));
        Answer ofTheNewRound = record(attempt(1), 5, put("c"));

        assertThat(keysOfJournals()).isEqualTo(withOneEntry);
        assertThat(recall(attempt(2))).containsExactly(ofTheNewRound);
    }

    @Test
    void aLongJournalIsRecalledInPagesAndSweptInSteps() {
        JournalAttempt first = granted(claim(REQUEST, false));
        for (int i = 0; i < 6_000; i++) {
            record(first, 0, new Command.Barrier());
        }
        JournalAttempt second = granted(claim(REQUEST, true));
        assertThat(((Answer.Recalled) partition.append(new Command.Recall(second, 0))).next())
                .isPresent();
        assertThat(recall(second)).hasSize(6_000);
        partition.append(new Command.Settle(KEY, second, REPLY));

        partition.pass(Duration.ofHours(26));
        assertThat(record(second, 0, put("late"))).isEqualTo(new Answer.Superseded());
        partition.append(new Command.Tick());
        assertThat(keysOfJournals()).isBetween(3_000, 4_000);
        partition.sweepAll();
        assertThat(keysOfJournals()).isZero();
    }

    @Test
    void aResendNeedsTheRightsOfEveryEarlierAttempt() {
        granted(claim(REQUEST, false, 1L));
        assertThat(claim(REQUEST, true, 2L)).isEqualTo(new Answer.RightsLost());
        JournalAttempt second = granted(claim(REQUEST, true, 1L, 2L));
        partition.append(new Command.Settle(KEY, second, REPLY));

        assertThat(claim(REQUEST, false, 1L)).isEqualTo(new Answer.RightsLost());
        assertThat(claim(REQUEST, false, 1L, 2L, 3L)).isInstanceOf(Answer.Replied.class);
    }

    @Test
    void aKeyStandsForOneRequestAndKeepsTheReplyOfItsLatestAttempt() {
        JournalAttempt first = granted(claim(REQUEST, false));
        assertThat(claim(new UUID(9, 9), true)).isEqualTo(new Answer.KeyTaken());
        assertThat(claim(REQUEST, false)).isEqualTo(new Answer.Busy());
        JournalAttempt second = granted(claim(REQUEST, true));

        assertThat(partition.append(new Command.Settle(KEY, first, REPLY))).isEqualTo(new Answer.Superseded());
        partition.append(new Command.Settle(KEY, second, Optional.empty()));
        JournalAttempt third = granted(claim(REQUEST, false));
        partition.append(new Command.Settle(KEY, third, REPLY));

        assertThat(List.of(first, second, third))
                .extracting(JournalAttempt::number)
                .containsExactly(1L, 2L, 3L);
        assertThat(((Answer.Replied) claim(REQUEST, true)).reply()).isEqualTo(REPLY.get());
    }

    @Test
    void aKeyIsFreeAfterADayAndTheSweepOfItsOldUseSparesTheNew() {
        JournalAttempt old = granted(claim(REQUEST, false));
        partition.append(new Command.Settle(KEY, old, REPLY));
        partition.pass(Duration.ofHours(24));
        partition.sweepAll();
        assertThat(claim(REQUEST, false)).isInstanceOf(Answer.Replied.class);

        partition.pass(Duration.ofMillis(1));
        JournalAttempt anew = granted(claim(new UUID(9, 9), false));
        partition.pass(Duration.ofHours(2));
        partition.sweepAll();

        assertThat(anew.journal()).isNotEqualTo(old.journal());
        assertThat(claim(REQUEST, false)).isEqualTo(new Answer.KeyTaken());
    }

    private static JournalAttempt attempt(long number) {
        return new JournalAttempt(JOURNAL, number, JournalAttempt.NEVER);
    }

    private static JournalAttempt granted(Answer answer) {
        return ((Answer.Granted) answer).attempt();
    }

    private Answer claim(UUID request, boolean displace, Long... rights) {
        return partition.append(new Command.Claim(KEY, request, displace, ImmutableSortedSet.copyOf(rights)));
    }

    private Operation putOf(String id) {
        return operation(index, id, new WriteAction.Put(source("{}")), WriteCondition.NONE);
    }

    private Command put(String id) {
        return new Command.Write(List.of(putOf(id)));
    }

    @CanIgnoreReturnValue
    private Answer record(JournalAttempt attempt, long round, Command command) {
        return partition.append(new Command.Recorded(new JournalRecording(attempt, round, MEMO), command));
    }

    private List<Answer> recall(JournalAttempt attempt) {
        List<Answer> answers = new ArrayList<>();
        for (Optional<Long> from = Optional.of(0L); from.isPresent(); ) {
            Answer.Recalled page = (Answer.Recalled) partition.append(new Command.Recall(attempt, from.get()));
            page.entries().forEach(entry -> answers.add(entry.answer()));
            from = page.next();
        }
        return answers;
    }

    private int keysOfJournals() {
        return Stream.of(
                        InternalKey.JOURNAL,
                        InternalKey.PENDING_ENTRY,
                        InternalKey.JOURNAL_EXPIRY,
                        InternalKey.IDEMPOTENCY_KEY)
                .mapToInt(kind -> partition
                        .internal
                        .scan(kind.bytes(), kind.bytes(), Store.ScanLimit.NONE)
                        .size())
                .sum();
    }
}
