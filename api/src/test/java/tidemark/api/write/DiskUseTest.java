package tidemark.api.write;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.keys.DocumentCommand;
import tidemark.core.keys.DocumentVerb;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.Verb;
import tidemark.core.log.Attempt;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Finale;
import tidemark.core.log.Operation;
import tidemark.core.log.Step;
import tidemark.core.log.Transaction;
import tidemark.core.write.Action;
import tidemark.core.write.Expectation;

class DiskUseTest {
    private static final UUID ID = new UUID(1, 1);
    private static final DocumentKey FLAT = new DocumentKey(ID, 0, "flat");
    private static final Transaction TRANSACTION = new Transaction(ID, 0, List.of(0, 1));
    private static final List<Step> READS =
            List.of(new Step.Read(FLAT, Expectation.NONE, false, true), new Step.Mark(FLAT), on(DocumentVerb.JSON_GET));
    private static final List<Step> WRITES = List.of(on(DocumentVerb.JSON_GET), on(DocumentVerb.JSON_SET));

    @Test
    void readsThatGoThroughTheLogGoOnWhenTheDiskIsFull() {
        assertThat(List.<Command>of(
                        new Command.Transact(READS),
                        new Command.Retry(0, new Command.Prepare(TRANSACTION, READS)),
                        exec(READS, Verb.GET),
                        new Command.Recall(new Attempt(ID, 2, Attempt.NEVER), 0)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.NONE);
    }

    @Test
    void oneWriteAmongThemIsEnoughToBeTurnedAway() {
        assertThat(List.<Command>of(
                        new Command.Transact(WRITES),
                        new Command.Retry(0, new Command.Prepare(TRANSACTION, WRITES)),
                        exec(WRITES, Verb.GET),
                        exec(READS, Verb.INCR)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.ADDS_DATA);
    }

    @Test
    void deletesGoOnWhenTheDiskIsFull() {
        Operation delete = new Operation(FLAT, 1, null, new Action.Delete(), Expectation.NONE);

        assertThat(List.<Command>of(
                        new Command.Write(List.of(delete)),
                        new Command.Prepare(TRANSACTION, List.of(new Step.Write(delete), on(DocumentVerb.DEL))),
                        exec(READS, Verb.FLUSHALL)))
                .allMatch(command -> DiskUse.of(command) == DiskUse.DELETES);
    }

    private static Step on(DocumentVerb verb) {
        return new Step.Redis(FLAT, 1, null, new DocumentCommand(verb, List.of()));
    }

    private static Command exec(List<Step> steps, Verb verb) {
        KeyBatch keys = new KeyBatch(List.of(), List.of(new KeyCommand(0, verb, List.of(new byte[] {'k'}))), true);
        return new Command.Conclude(new Command.Transact(steps), new Finale(keys, Optional.empty()));
    }
}
