package tidemark.topology.machine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.topology.machine.TestPartition.source;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.FlatSettings;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Json;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.RedisReply;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.KeyCommit;
import tidemark.core.log.LogLimits;
import tidemark.core.log.Operation;
import tidemark.core.log.StepResult;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Decision;
import tidemark.core.log.TransactionStep;
import tidemark.core.log.WritePosition;
import tidemark.core.write.Revision;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.core.write.WriteOutcome;

class TransactionParticipantTest {
    private static final Answer BUSY = new Answer.Busy();
    private static final WriteAction PUT = new WriteAction.Put(source("{}"));

    private final TestPartition partition = new TestPartition();
    private final IndexMetadata index =
            partition.define(TestPartition.index(1, "{}", "{'properties': {'price': {'type': 'long'}}}"));

    @Test
    void aWriteAndADeletionOfTheIndexWaitForAnIntentWhileOtherDocumentsDoNot() {
        Transaction holder = transaction(1);
        partition.append(prepare(holder, "a"));

        assertThat(partition.write(operation("a", PUT), operation("b", PUT)))
                .hasExactlyElementsOfTypes(Verdict.Locked.class, WriteOutcome.Done.class);
        assertThat(partition.append(new Command.Retire(index.uuid()))).isEqualTo(BUSY);
        assertThat(partition.get(key("a"))).isEmpty();

        partition.takeOver();
        assertThat(finish(holder, Decision.COMMITTED))
                .isEqualTo(new Answer.Finished(Decision.COMMITTED, List.of(new WritePosition(1, 2))));
        assertThat(partition.get(key("a")).orElseThrow().revision()).isEqualTo(new Revision(1, 1, 2));
        assertThat(partition.append(new Command.Retire(index.uuid()))).isEqualTo(new Answer.Applied());
    }

    @Test
    void aRemapRefusesWritesThatFitOnlyTheOldMappingAndWaitsForThoseAlreadyPrepared() {
        WriteAction dear = new WriteAction.Put(source("{'price': 1000}"));
        partition.append(new Command.Prepare(transaction(1), List.of(new TransactionStep.Write(operation("a", dear)))));
        partition.append(prepare(transaction(2), "b"));
        Command remap = new Command.Define(index.startingRemap(
                        Json.parse(source("{'properties': {'price': {'type': 'byte'}}}")
                                .bytes()),
                        FlatSettings.EMPTY)
                .toDefinition());

        assertThat(partition.append(remap)).isEqualTo(BUSY);
        assertThat(partition.write(operation("c", dear), operation("d", PUT)))
                .hasExactlyElementsOfTypes(WriteOutcome.Failed.class, WriteOutcome.Done.class);
        finish(transaction(1), Decision.COMMITTED);

        assertThat(partition.append(remap)).isEqualTo(new Answer.Applied());
    }

    @Test
    void whoeverHasWaitedLongestGoesNextUnlessTheyNeverComeBack() {
        Command.Write plain = new Command.Write(List.of(operation("a", PUT)));
        partition.append(prepare(transaction(1), "a"));
        partition.append(new Command.Retry(30, prepare(transaction(3), "a")));
        partition.append(new Command.Retry(20, plain));
        finish(transaction(1), Decision.ROLLED_BACK);

        assertThat(partition.append(prepare(transaction(4), "a"))).isEqualTo(BUSY);
        assertThat(partition.append(new Command.Retry(30, prepare(transaction(3), "a"))))
                .isEqualTo(BUSY);
        partition.append(new Command.Retry(20, plain));
        assertThat(partition.append(new Command.Retry(30, prepare(transaction(3), "a"))))
                .isInstanceOf(Answer.Ran.class);

        partition.append(new Command.Retry(40, prepare(transaction(4), "a")));
        finish(transaction(3), Decision.ROLLED_BACK);
        assertThat(partition.append(prepare(transaction(5), "a"))).isEqualTo(BUSY);
        partition.pass(Duration.ofSeconds(3));
        assertThat(partition.append(prepare(transaction(5), "a"))).isInstanceOf(Answer.Ran.class);
    }

    @Test
    void aPrepareThatComesAfterItsEndOrItsTimeIsRefusedAndACommitWithoutAnIntentToo() {
        Transaction late = transaction(2);

        assertThat(finish(transaction(1), Decision.COMMITTED))
                .isEqualTo(new Answer.Finished(Decision.ABANDONED, List.of()));
        assertThat(partition.append(prepare(transaction(1), "a"))).isInstanceOf(Answer.Expired.class);
        partition.pass(Duration.ofMinutes(10));
        assertThat(partition.append(prepare(late, "a"))).isInstanceOf(Answer.Expired.class);
        assertThat(finish(late, Decision.COMMITTED)).isEqualTo(new Answer.Finished(Decision.FORGOTTEN, List.of()));
    }

    @Test
    void aWatchTripsOnADocumentThatCameAndWentEvenOnceItsTombstoneIsSwept() {
        Command unchanged = new Command.Transact(List.of(new TransactionStep.Unchanged(key("a"), mark())));
        partition.write(operation("b", PUT));
        assertThat(partition.append(unchanged)).isInstanceOf(Answer.Ran.class);

        partition.write(operation("a", PUT), operation("a", new WriteAction.Delete()));
        assertThat(partition.append(unchanged)).isInstanceOf(Answer.Halted.class);
        Command unchangedSinceThen = new Command.Transact(List.of(new TransactionStep.Unchanged(key("a"), mark())));
        partition.pass(Duration.ofMinutes(2));
        partition.sweepAll();

        assertThat(partition.append(unchanged)).isInstanceOf(Answer.Halted.class);
        assertThat(partition.append(unchangedSinceThen)).isInstanceOf(Answer.Ran.class);
    }

    @Test
    void aRedisCommandThatTheMappingRefusesLeavesTheOthersApplied() {
        Answer answer = partition.append(
                new Command.Transact(List.of(jsonSet("a", "{'price': 'dear'}"), jsonSet("b", "{'price': 1}"))));

        assertThat(((Answer.Ran) answer).results().getFirst().toString()).contains("ERR document_parsing_exception");
        assertThat(partition.get(key("a"))).isEmpty();
        assertThat(partition.get(key("b"))).isPresent();
    }

    @Test
    void aCommitThatReliedOnAnOlderCatalogReleasesItsLocksAndWritesNothing() {
        partition.append(prepare(transaction(1), "a"));
        KeyCommit keyCommit = new KeyCommit(new KeyBatch(List.of(), List.of(), true), Optional.of(7L));

        Answer answer = partition.append(
                new Command.Conclude(new Command.Finish(transaction(1), Decision.COMMITTED, true), keyCommit));

        assertThat(answer).isEqualTo(new Answer.Stale());
        assertThat(partition.get(key("a"))).isEmpty();
        assertThat(partition.write(operation("a", PUT))).hasExactlyElementsOfTypes(WriteOutcome.Done.class);
    }

    @Test
    void aTransactionWhoseAnswerWouldOutgrowTheLogIsRefused() {
        partition.write(operation("large", new WriteAction.Put(source("{'price': 1" + " ".repeat(1 << 20) + "}"))));
        TransactionStep get = new TransactionStep.Read(key("large"), WriteCondition.NONE, true, true);

        Answer answer = partition.append(new Command.Transact(Collections.nCopies(100, get)));

        assertThat(answer)
                .isEqualTo(new Answer.Halted(
                        31,
                        new WriteOutcome.Failed(new DocumentWorkBudget(LogLimits.FULL).tooMuchForOneTransaction())));
    }

    @Test
    void underTheFirstRulesAnIncrementOfAHiddenFieldIsApplied() {
        IndexMetadata hiding = partition.define(TestPartition.index(
                2, "{}", "{'_source': {'excludes': ['pin']}, 'properties': {'pin': {'type': 'long'}}}"));
        Operation put =
                TestPartition.operation(hiding, "a", new WriteAction.Put(source("{'pin': 1}")), WriteCondition.NONE);
        List<byte[]> words = List.of("$.pin".getBytes(UTF_8), "1".getBytes(UTF_8));
        Command increment = new Command.Transact(List.of(new TransactionStep.Redis(
                put.key(), hiding.version(), null, new DocumentCommand(DocumentVerb.JSON_NUMINCRBY, words))));
        partition.write(put);

        assertThat(((Answer.Ran) partition.append(increment)).writes()).isZero();
        partition.append(new Command.Takeover(1));
        assertThat(((Answer.Ran) partition.append(increment)).writes()).isOne();
    }

    private long mark() {
        Answer.Ran ran =
                (Answer.Ran) partition.append(new Command.Transact(List.of(new TransactionStep.Mark(key("a")))));
        return ((RedisReply.Whole) ((StepResult.Replied) ran.results().getFirst()).reply()).value();
    }

    private TransactionStep jsonSet(String id, String document) {
        List<byte[]> words = List.of("$".getBytes(UTF_8), source(document).bytes());
        return new TransactionStep.Redis(
                key(id), index.version(), null, new DocumentCommand(DocumentVerb.JSON_SET, words));
    }

    @CanIgnoreReturnValue
    private Answer finish(Transaction transaction, Decision decision) {
        return partition.append(new Command.Finish(transaction, decision, true));
    }

    private Command prepare(Transaction transaction, String id) {
        return new Command.Prepare(transaction, List.of(new TransactionStep.Write(operation(id, PUT))));
    }

    private static Transaction transaction(int number) {
        return new Transaction(new UUID(1, number), 1_060_000, List.of(0, 1));
    }

    private DocumentKey key(String id) {
        return operation(id, PUT).key();
    }

    private Operation operation(String id, WriteAction action) {
        return TestPartition.operation(index, id, action, WriteCondition.NONE);
    }
}
