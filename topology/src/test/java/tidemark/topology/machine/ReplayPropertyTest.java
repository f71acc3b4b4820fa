package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.topology.machine.TestPartition.operation;
import static tidemark.topology.machine.TestPartition.source;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Source;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.write.Revision;
import tidemark.core.write.Script;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteAction.Edit;
import tidemark.core.write.WriteCondition;
import tidemark.core.write.WriteOutcome;
import tidemark.topology.machine.CounterModel.Verb;

class ReplayPropertyTest {
    private static final List<Verb> VERBS = List.of(Verb.values());
    private static final IndexMetadata INDEX =
            TestPartition.index(1, "{'number_of_shards': 2}", "{'properties': {'n': {'type': 'long'}}}");

    @Property(tries = 200, seed = "20261231")
    void aRandomLogGivesTheModelsVerdictsAndTheSameAgainAfterEveryCrash(@ForAll long seed) {
        Run run = new Run(new Random(seed));
        for (int step = 0; step < 80; step++) {
            run.step();
        }
        run.crash();
        run.compareDocuments();
    }

    private static final class Run {
        private final Random random;
        private final TestPartition partition = new TestPartition();
        private final CounterModel model = new CounterModel();
        private final List<Answer> answers = new ArrayList<>(List.of(new Answer.Applied()));
        private final Set<DocumentKey> used = new HashSet<>();

        Run(Random random) {
            this.random = random;
            append(new Command.Define(INDEX.toDefinition()));
        }

        void step() {
            switch (random.nextInt(12)) {
                case 0 -> crash();
                case 1 -> partition.pass(Duration.ofSeconds(random.nextInt(70)));
                case 2 -> append(new Command.Tick());
                case 3 -> compareDocuments();
                default -> write();
            }
        }

        void crash() {
            List<String> documentsBefore = partition.documents.changelogInHex();
            List<String> internalBefore = partition.internal.changelogInHex();
            int committed = random.nextInt(answers.size() + 1);

            List<Answer> replayed = partition.crashAndReplay(committed, random.nextInt(committed + 1));

            assertThat(replayed).isEqualTo(answers.subList(committed, answers.size()));
            assertThat(partition.documents.changelogInHex()).isEqualTo(documentsBefore);
            assertThat(partition.internal.changelogInHex()).isEqualTo(internalBefore);
            append(new Command.Takeover(PartitionMachine.RULES));
            model.term++;
        }

        void compareDocuments() {
            for (DocumentKey key : used) {
                assertThat(partition
                                .get(key)
                                .map(found -> found.source() + " " + found.revision())
                                .orElse("absent"))
                        .isEqualTo(model.describe(key));
            }
        }

        private void write() {
            List<Operation> operations = new ArrayList<>();
            List<String> expected = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                String id = "id" + random.nextInt(5);
                Verb verb = VERBS.get(random.nextInt(VERBS.size()));
                int value = random.nextInt(3);
                WriteAction action = action(verb, source("{'n':" + value + "}"));
                DocumentKey key =
                        operation(INDEX, id, action, WriteCondition.NONE).key();
                WriteCondition condition = condition(key, action);
                used.add(key);
                operations.add(operation(INDEX, id, action, condition));
                expected.add(model.apply(key, verb, value, condition, partition.time));
            }
            Optional<Verdict> foreseen = partition.machine.conflictOf(
                    operations.getFirst().key(), operations.getFirst().condition());
            append(new Command.Write(operations));
            foreseen.ifPresent(conflict ->
                    assertThat(((Answer.Verdicts) answers.getLast()).verdicts()).startsWith(conflict));
            assertThat(((Answer.Verdicts) answers.getLast()).verdicts())
                    .map(Run::describe)
                    .isEqualTo(expected);
        }

        private void append(Command command) {
            answers.add(partition.append(command));
        }

        /** Near the truth, so that conditions hold about as often as they fail. */
        private WriteCondition condition(DocumentKey key, WriteAction action) {
            Revision known = model.revisionOf(key).orElse(new Revision(1, 0, 1));
            return switch (random.nextInt(action instanceof WriteAction.Update ? 4 : 6)) {
                case 2 -> new WriteCondition.SeqNo(known.seqNo() - slip(), known.primaryTerm() + slip());
                case 3 -> new WriteCondition.Version(known.version() - slip());
                case 4 -> new WriteCondition.External(known.version() + random.nextInt(-1, 3), random.nextBoolean());
                case 5 -> WriteCondition.ABSENT;
                default -> WriteCondition.NONE;
            };
        }

        private int slip() {
            return random.nextInt(3) == 0 ? 1 : 0;
        }

        private static WriteAction action(Verb verb, Source document) {
            return switch (verb) {
                case PUT -> new WriteAction.Put(document);
                case DELETE -> new WriteAction.Delete();
                case SET -> new WriteAction.Update(new Edit.Merge(document, true), null, false);
                case UPSERT -> new WriteAction.Update(new Edit.Merge(document, true), document, false);
                case INCREMENT ->
                    new WriteAction.Update(
                            new Edit.Run(new Script("ctx._source.n++", source("{}")), false), null, false);
            };
        }

        private static String describe(Verdict verdict) {
            return switch ((WriteOutcome) verdict) {
                case WriteOutcome.Done done -> done.result() + " " + done.revision();
                case WriteOutcome.Failed failed ->
                    Integer.toString(failed.failure().status());
            };
        }
    }
}
