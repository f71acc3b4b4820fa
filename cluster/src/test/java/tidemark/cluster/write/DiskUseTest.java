package tidemark.cluster.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyVerb;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.JournalAttempt;
import tidemark.core.log.KeyCommit;
import tidemark.core.log.Operation;
import tidemark.core.log.Transaction;
import tidemark.core.log.TransactionStep;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;

class DiskUseTest {
    private static final UUID ID = new UUID(1, 1);
    private static final DocumentKey FLAT = new DocumentKey(ID, 0, "flat");
    private static final Transaction TRANSACTION = new Transaction(ID, 0, List.of(0, 1));
    private static final List<TransactionStep> READS = List.of(
            new TransactionStep.Read(FLAT, WriteCondition.NONE, false, true),
            new TransactionStep.Mark(FLAT),
            on(DocumentVerb.JSON_GET));
    private static final List<TransactionStep> WRITES = List.of(on(DocumentVerb.JSON_GET), on(DocumentVerb.JSON_SET));

    @Test
    void readsThatGoThroughTheLogGoOnWhenTheDiskIsFull() {
        assertThat(List.<Command>of(
                        new Command.Transact(READS),
                        new Command.Retry(0, new Command.Prepare(TRANSACTION, READS)),
                        exec(READS, KeyVerb.GET),
                        new Command.Recall(new JournalAttempt(ID, 2, JournalAttempt.NEVER), 0)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.NONE);
    }

    @Test
    void oneWriteAmongThemIsEnoughToBeTurnedAway() {
        assertThat(List.<Command>of(
                        new Command.Transact(WRITES),
                        new Command.Retry(0, new Command.Prepare(TRANSACTION, WRITES)),
                        exec(WRITES, KeyVerb.GET),
                        exec(READS, KeyVerb.INCR)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.ADDS_DATA);
    }

    @Test
    void deletesGoOnWhenTheDiskIsFull() {
        Operation delete = new Operation(FLAT, 1, null, new WriteAction.Delete(), WriteCondition.NONE);

        assertThat(List.<Command>of(
                        new Command.Write(List.of(delete)),
                        new Command.Prepare(
                                TRANSACTION, List.of(new TransactionStep.Write(delete), on(DocumentVerb.DEL))),
                        exec(READS, KeyVerb.FLUSHALL)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.DELETES);
    }

    private static TransactionStep on(DocumentVerb verb) {
        return new TransactionStep.Redis(FLAT, 1, null, new DocumentCommand(verb, List.of()));
    }

    private static Command exec(List<TransactionStep> steps, KeyVerb verb) {
        KeyBatch keys = new KeyBatch(List.of(), List.of(new KeyCommand(0, verb, List.of(new byte[] {'k'}))), true);
        return new Command.Conclude(new Command.Transact(steps), new KeyCommit(keys, Optional.empty()));
    }
}
