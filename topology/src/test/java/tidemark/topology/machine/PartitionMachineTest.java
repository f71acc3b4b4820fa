package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tidemark.topology.machine.TestPartition.index;
import static tidemark.topology.machine.TestPartition.operation;
import static tidemark.topology.machine.TestPartition.source;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;
import tidemark.core.log.Answer;
import tidemark.core.log.AnswerFormat;
import tidemark.core.log.Command;
import tidemark.core.log.Envelope;
import tidemark.core.log.LogLimits;
import tidemark.core.log.Operation;
import tidemark.core.write.Revision;
import tidemark.core.write.Script;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteAction.Edit;
import tidemark.core.write.WriteCondition;
import tidemark.core.write.WriteOutcome;
import tidemark.core.write.WriteOutcome.Result;

class PartitionMachineTest {
    private static final String PRICES = "{'dynamic': false, 'properties': {'price': {'type': 'integer'}}}";
    private static final WriteAction DELETE = new WriteAction.Delete();

    private final TestPartition partition = new TestPartition();
    private final IndexMetadata houses = partition.define(index(1, "{}", PRICES));

    @Test
    void theSecondOfTwoEditorsOfOneListingIsRefusedAndChangesNothing() {
        Revision seen = revisionOf(write(put("{'price': 520}"), WriteCondition.NONE));
        WriteCondition unchanged = new WriteCondition.SeqNo(seen.seqNo(), seen.primaryTerm());

        Verdict first = write(put("{'price': 499}"), unchanged);
        Optional<Verdict> foreseen = partition.machine.conflictOf(
                operation(houses, "flat", DELETE, unchanged).key(), unchanged);
        Verdict second = write(put("{'price': 540}"), unchanged);

        assertThat(revisionOf(first)).isEqualTo(new Revision(2, 1, 1));
        assertThat(failureOf(second).status()).isEqualTo(409);
        assertThat(foreseen).contains(second);
        assertThat(failureOf(second).reason())
                .isEqualTo("[flat]: version conflict, required seqNo [0], primary term [1]."
                        + " current document has seqNo [1] and primary term [1]");
        assertThat(storedSource()).isEqualTo("{\"price\": 499}");
    }

    @Test
    void aConditionReadBeforeATakeoverStillHoldsAfterIt() {
        write(put("{}"), WriteCondition.NONE);
        partition.takeOver();

        assertThat(revisionOf(write(put("{}"), new WriteCondition.SeqNo(0, 1)))).isEqualTo(new Revision(2, 1, 2));
    }

    @Test
    void aNewIndexStartsAtTermOneHoweverOldItsPartitionIs() {
        partition.takeOver();
        IndexMetadata young = partition.define(index(2, "{}", PRICES));

        List<Verdict> verdicts = partition.write(operation(young, "a", put("{}"), WriteCondition.NONE));

        assertThat(revisionOf(verdicts.getFirst())).isEqualTo(new Revision(1, 0, 1));
    }

    @Test
    void anUpdateLeavesTheDigitsOfUntouchedNumbersAlone() {
        write(
                put("{'a': 1.10, 'b': {'c': 1e3, 'd': 123456789012345678901234567890}, 'price': 1}"),
                WriteCondition.NONE);

        write(merge("{'b': {'e': 2.50}}"), WriteCondition.NONE);
        write(script("ctx._source.price += 1"), WriteCondition.NONE);

        assertThat(storedSource())
                .isEqualTo(
                        "{\"a\":1.10,\"b\":{\"c\":1e3,\"d\":123456789012345678901234567890,\"e\":2.50},\"price\":2}");
    }

    @Test
    void anUpdateWhoseResultDoesNotFitTheMappingChangesNothing() {
        write(put("{'price': 1}"), WriteCondition.NONE);

        assertThat(failureOf(write(merge("{'price': 'dear'}"), WriteCondition.NONE))
                        .status())
                .isEqualTo(400);
        assertThat(failureOf(write(script("ctx._id = 'other'"), WriteCondition.NONE))
                        .reason())
                .contains("Modifying [_id]");
        assertThat(revisionOf(write(put("{}"), WriteCondition.NONE))).isEqualTo(new Revision(2, 1, 1));
    }

    @Test
    void anUpdateThatWouldOutgrowTheLogIsRefusedBeforeItsVerdict() {
        String half = "x".repeat(LogLimits.MAX_DOCUMENT_BYTES / 2);
        write(put("{'a': '" + half + "'}"), WriteCondition.NONE);

        assertThat(failureOf(write(merge("{'b': '" + half + "'}"), WriteCondition.NONE))
                        .status())
                .isEqualTo(413);
    }

    @Test
    void aPutCheckedUnderAnOlderMappingIsCheckedAgain() {
        partition.define(houses.withMapping(
                houses.mapping().merge(Json.parse("{\"properties\": {\"rooms\": {\"type\": \"byte\"}}}"))));

        assertThat(failureOf(write(put("{'rooms': 'many'}"), WriteCondition.NONE))
                        .status())
                .isEqualTo(400);
    }

    @Test
    void laterOperationsOnADocumentWaitForAnEarlierOneThatNeedsNewFields() {
        IndexMetadata dynamic = partition.define(index(2, "{}", "{}"));
        WriteAction upsert = new WriteAction.Update(new Edit.Merge(source("{}"), true), source("{'new': 1}"), false);

        List<Verdict> verdicts = partition.write(
                operation(dynamic, "a", upsert, WriteCondition.NONE),
                operation(dynamic, "a", DELETE, WriteCondition.NONE),
                operation(dynamic, "b", put("{}"), WriteCondition.NONE));

        assertThat(verdicts)
                .containsExactly(
                        new Verdict.NeedsFields(source("{'new': 1}")),
                        new Verdict.Deferred(),
                        new WriteOutcome.Done(Result.CREATED, new Revision(1, 0, 1), null));
    }

    @Test
    void aCommandFullOfEndlessScriptsDefersMostOfThem() {
        write(put("{}"), WriteCondition.NONE);
        Operation endless =
                operation(houses, "flat", script("int i = 0; while (i >= 0) { i = 1 }"), WriteCondition.NONE);

        List<Verdict> verdicts = partition.write(endless, endless, endless, endless);

        assertThat(failureOf(verdicts.getFirst()).type()).isEqualTo("script_exception");
        assertThat(verdicts.getLast()).isEqualTo(new Verdict.Deferred());
    }

    @Test
    void theAnswerToScriptsThatFailAtGreatLengthStillFitsIntoOneRecord() {
        write(put("{}"), WriteCondition.NONE);
        String doubling = "String s = '房'; for (int i = 0; i < %d; i++) { s += s } ";

        assertThat(sizeOfAnswerTo(4, doubling.formatted(23) + "ctx.op = s")).isLessThan(LogLimits.MAX_COMMAND_BYTES);
        assertThat(sizeOfAnswerTo(7_500, doubling.formatted(12) + "throw new Exception(s)"))
                .isLessThan(LogLimits.MAX_COMMAND_BYTES);
    }

    @Test
    void anExternalDeleteIsRememberedForGoodAndAnInternalOneForAMinute() {
        write(DELETE, new WriteCondition.External(9, false));
        partition.write(operation(houses, "other", DELETE, WriteCondition.NONE));
        int withBoth = partition.documents.size();

        partition.pass(Duration.ofDays(1000));
        partition.sweepAll();

        assertThat(partition.documents.size()).isEqualTo(withBoth - 1);
        assertThat(failureOf(write(put("{}"), new WriteCondition.External(8, false)))
                        .status())
                .isEqualTo(409);
    }

    @Test
    void ticksSweepAllOfADeletedIndexAndNothingOfItsNeighbour() {
        write(put("{'price': 1}"), WriteCondition.NONE);
        int documentsBefore = partition.documents.size();
        int internalBefore = partition.internal.size();
        IndexMetadata doomed = partition.define(index(0, "{}", PRICES));
        partition.write(IntStream.range(0, 6_000)
                .mapToObj(id -> operation(doomed, "d" + id, put("{}"), WriteCondition.NONE))
                .toArray(Operation[]::new));

        partition.append(new Command.Retire(doomed.uuid()));
        int unswept = partition.documents.size();
        partition.append(new Command.Tick(false));
        assertThat(partition.documents.size())
                .as("after a tick that is only for expired entries")
                .isEqualTo(unswept);
        partition.sweepAll();
        partition.define(doomed);

        assertThat(partition.documents.size())
                .as("only the note that it is gone")
                .isEqualTo(documentsBefore + 1);
        assertThat(partition.internal.size()).isEqualTo(internalBefore);
        assertThat(storedSource()).isEqualTo("{\"price\": 1}");
        assertThat(failureOf(partition
                                .write(operation(doomed, "late", put("{}"), WriteCondition.NONE))
                                .getFirst())
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aCatalogChangeMadeAgainstAnOldVersionIsRefused() {
        Command change = new Command.ChangeCatalog(0, new TreeMap<>(Map.of("a", new byte[0])), new TreeSet<>());

        assertThat(partition.append(change)).isEqualTo(new Answer.Applied());
        assertThat(partition.append(change)).isEqualTo(new Answer.Stale());
    }

    @Test
    void aCommandThatArrivesAfterItsDeadlineChangesNothing() {
        Operation late = operation(houses, "flat", put("{}"), WriteCondition.NONE);

        Answer answer = partition.append(new Envelope(new UUID(1, 1), 0, 1, false, new Command.Write(List.of(late))));

        assertThat(answer).isEqualTo(new Answer.Late());
        assertThat(partition.get(late.key())).isEmpty();
    }

    @Test
    void aResendAfterAFailoverGetsTheFirstAnswerAndHasNoEffect() {
        write(put("{'price': 1}"), WriteCondition.NONE);
        WriteAction increment = new WriteAction.Update(
                new Edit.Run(new Script("ctx._source.price++", source("{}")), false), null, true);
        Envelope attempt = Envelope.of(
                UUID.randomUUID(),
                partition.time,
                true,
                new Command.Write(List.of(
                        operation(houses, "flat", increment, WriteCondition.NONE),
                        operation(houses, "flat", script("throw new Exception('no')"), WriteCondition.NONE),
                        operation(houses, "flat", put("{}"), WriteCondition.ABSENT))));
        Answer first = partition.append(attempt);
        int withTheAnswer = partition.internal.size();

        partition.takeOver();
        partition.pass(Envelope.TIMEOUT);
        partition.sweepAll();

        assertThat(partition.append(attempt)).isEqualTo(first);

        partition.pass(Duration.ofMillis(1));
        partition.sweepAll();

        assertThat(partition.internal.size())
                .as("the answer and its expiry gave way to a cursor")
                .isEqualTo(withTheAnswer - 1);
        assertThat(partition.append(attempt)).isEqualTo(new Answer.Late());
        assertThat(storedSource()).isEqualTo("{\"price\":2}");
    }

    @Test
    void aGapInTheLogStopsTheMachine() {
        Envelope next = new Envelope(new UUID(1, 1), 0, Long.MAX_VALUE, false, new Command.Barrier());

        assertThatThrownBy(() -> partition.machine.decide(partition.logLength() + 1, next))
                .hasMessageContaining("commands are missing");
    }

    @Test
    void aTailAnsweredUnderOtherRulesIsRefusedButACleanStopIsNot() {
        partition.append(new Command.Takeover(PartitionMachine.RULES + 1));

        assertThatThrownBy(() -> write(put("{}"), WriteCondition.NONE)).hasMessageContaining("of the rules");

        partition.takeOver();
        assertThat(write(put("{}"), WriteCondition.NONE)).isInstanceOf(WriteOutcome.Done.class);
    }

    @Test
    void anUpdateThatWouldFillTheHeapWithTinyValuesIsRefusedAndTheShardGoesOn() {
        write(put("{'flags': [" + "true,".repeat(5_000_000) + "true]}"), WriteCondition.NONE);

        assertThat(failureOf(write(merge("{'price': 1}"), WriteCondition.NONE)).status())
                .isEqualTo(413);
        assertThat(revisionOf(write(put("{}"), WriteCondition.NONE)).version()).isEqualTo(2);
    }

    @CanIgnoreReturnValue
    private Verdict write(WriteAction action, WriteCondition condition) {
        return partition.write(operation(houses, "flat", action, condition)).getFirst();
    }

    private int sizeOfAnswerTo(int copies, String painless) {
        Operation update = operation(houses, "flat", script(painless), WriteCondition.NONE);
        return AnswerFormat.encode(partition.append(new Command.Write(Collections.nCopies(copies, update)))).length;
    }

    private String storedSource() {
        return partition
                .get(operation(houses, "flat", DELETE, WriteCondition.NONE).key())
                .orElseThrow()
                .source()
                .toString();
    }

    private static WriteAction put(String json) {
        return new WriteAction.Put(source(json));
    }

    private static WriteAction merge(String json) {
        return new WriteAction.Update(new Edit.Merge(source(json), true), null, false);
    }

    private static WriteAction script(String painless) {
        return new WriteAction.Update(new Edit.Run(new Script(painless, source("{}")), false), null, false);
    }

    private static Revision revisionOf(Verdict verdict) {
        return ((WriteOutcome.Done) verdict).revision();
    }

    private static Failure failureOf(Verdict verdict) {
        return ((WriteOutcome.Failed) verdict).failure();
    }
}
