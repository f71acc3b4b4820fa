package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static tidemark.topology.machine.TestKeys.atomic;

import java.time.Duration;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.CommandSlots;
import tidemark.core.log.Envelope;

class ResendsTest {
    private static final Command INCREMENT = new Command.Keys(List.of(atomic("INCR n")));

    private final TestPartition partition = new TestPartition();
    private final TestKeys keys = new TestKeys(partition);
    private final CommandSlots slots = new CommandSlots(UUID::randomUUID);

    @Test
    void aCopyThatArrivesAfterItsSlotHasMovedOnHasNoEffect() {
        Envelope first = send();
        partition.append(first);
        slots.release(first.id());
        Envelope second = send();
        Answer answer = partition.append(second);

        assertThat(partition.append(first)).isEqualTo(new Answer.Late());
        assertThat(partition.append(second)).isEqualTo(answer);
        assertThat(keys.run("GET n")).isEqualTo("2");
    }

    @Test
    void aSlotTakesOneEntryHoweverOftenItIsUsedAndIsSweptOnlyOnceIdle() {
        Envelope last = send();
        partition.append(last);
        int entries = partition.internal.size();
        for (int i = 0; i < 10; i++) {
            partition.pass(Duration.ofSeconds(25));
            slots.release(last.id());
            last = send();
            Answer answer = partition.append(last);
            partition.pass(Duration.ofSeconds(50));
            partition.sweepAll();

            assertThat(partition.append(last)).isEqualTo(answer);
        }
        // The sweep has added its cursor.
        assertThat(partition.internal.size()).isEqualTo(entries + 1);

        partition.pass(Envelope.TIMEOUT);
        partition.sweepAll();

        assertThat(partition.internal.size()).isEqualTo(entries - 1);
        assertThat(partition.append(last)).isEqualTo(new Answer.Late());
    }

    @Test
    void aFormerOwnersCommandIsRefusedAndMayBeResentToItsSuccessor() {
        Envelope command = send();
        partition.takeOver();

        assertThat(partition.append(command.inTerm(1))).isEqualTo(new Answer.Fenced());
        assertThat(partition.append(command.inTerm(2))).isInstanceOf(Answer.KeyResults.class);
        assertThat(keys.run("GET n")).isEqualTo("1");
    }

    @Test
    void underTheFirstRulesIdsHaveNoOrder() {
        partition.append(new Command.Takeover(1));
        Envelope high = Envelope.of(new UUID(7, 2), partition.time, true, INCREMENT);
        Envelope low = Envelope.of(new UUID(7, 1), partition.time, true, INCREMENT);

        List.of(high, low, high, low).forEach(partition::append);

        assertThat(keys.run("GET n")).isEqualTo("2");
    }

    private Envelope send() {
        return Envelope.of(slots.acquire(), partition.time, true, INCREMENT);
    }
}
