package tidemark.topology.machine;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.catalog.IndexSettings;
import tidemark.core.json.Json;
import tidemark.core.json.Source;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.log.Operation;
import tidemark.core.mapping.Mapping;
import tidemark.core.write.StoredDocument;
import tidemark.core.write.Verdict;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;
import tidemark.topology.state.DocumentTable;
import tidemark.topology.state.Stores;

/** A state machine with its log, its stores and a clock that the test moves. It starts out with an owner. */
final class TestPartition {
    private record Applied(byte[] command, int documentChanges, int internalChanges) {}

    private final List<Applied> log = new ArrayList<>();
    MemoryStore documents = new MemoryStore();
    MemoryStore internal = new MemoryStore();
    PartitionMachine machine = new PartitionMachine(stores(), (index, document, scope) -> {});
    long time = 1_000_000;

    TestPartition() {
        takeOver();
    }

    static IndexMetadata index(int number, String settings, String mapping) {
        return IndexMetadata.create(
                "index-" + number,
                new UUID(-1, number),
                IndexSettings.parse(Json.parse(source(settings).bytes())),
                Mapping.parse(Json.parse(source(mapping).bytes())),
                List.of(0));
    }

    static Source source(String singleQuoted) {
        return Source.of(singleQuoted.replace('\'', '"'));
    }

    static Operation operation(IndexMetadata index, String id, WriteAction action, WriteCondition condition) {
        DocumentKey key = new DocumentKey(index.uuid(), index.shardFor(id, null).number(), id);
        return new Operation(key, index.version(), null, action, condition);
    }

    @CanIgnoreReturnValue
    Answer append(Command command) {
        return append(new Envelope(new UUID(0, log.size()), time, time + 1_000, false, command));
    }

    Answer append(Envelope envelope) {
        byte[] record = CommandFormat.encode(envelope);
        Answer answer = process(log.size(), record).orElseThrow();
        log.add(new Applied(record, documents.changelogLength(), internal.changelogLength()));
        return answer;
    }

    void takeOver() {
        append(new Command.Takeover(PartitionMachine.RULES));
    }

    @CanIgnoreReturnValue
    IndexMetadata define(IndexMetadata index) {
        append(new Command.Define(index.toDefinition()));
        return index;
    }

    @CanIgnoreReturnValue
    List<Verdict> write(Operation... operations) {
        return ((Answer.Verdicts) append(new Command.Write(List.of(operations)))).verdicts();
    }

    void pass(Duration duration) {
        time += duration.toMillis();
    }

    void sweepAll() {
        while (machine.hasRetiredEntries() || machine.hasExpiredEntries(time, time)) {
            append(new Command.Tick());
        }
    }

    Optional<StoredDocument> get(DocumentKey key) {
        return new DocumentTable(stores()).live(key);
    }

    int logLength() {
        return log.size();
    }

    /**
     * Loses the effects of all commands after the committed ones, then reads the log again from an offset at or before
     * that, with a fresh machine. Gives the answers of the commands that it had to apply again.
     */
    List<Answer> crashAndReplay(int committed, int replayFrom) {
        documents = documents.restoredUpTo(
                committed == 0 ? 0 : log.get(committed - 1).documentChanges());
        internal = internal.restoredUpTo(
                committed == 0 ? 0 : log.get(committed - 1).internalChanges());
        machine = new PartitionMachine(stores(), (index, document, scope) -> {});
        List<Answer> answers = new ArrayList<>();
        for (int offset = replayFrom; offset < log.size(); offset++) {
            process(offset, log.get(offset).command()).ifPresent(answers::add);
        }
        return answers;
    }

    private Optional<Answer> process(long offset, byte[] record) {
        return machine.decide(offset, CommandFormat.decode(record)).map(decision -> {
            decision.changes().apply();
            return decision.answer();
        });
    }

    private Stores stores() {
        return new Stores(documents, internal);
    }
}
