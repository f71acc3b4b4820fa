package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.json.Source;
import tidemark.core.log.Command;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Operation;
import tidemark.core.log.Transaction;
import tidemark.core.log.TransactionStep;
import tidemark.core.transaction.PartitionRequest;
import tidemark.core.transaction.PartitionResponse;
import tidemark.core.transaction.ProtocolStep;
import tidemark.core.transaction.TransactionCoordinator;
import tidemark.core.transaction.TransactionOutcome;
import tidemark.core.transaction.TransactionPlan;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;

class TransactionSimulationTest {

    @Test
    void transfersKeepTheirTotalAndLeaveNoLockWhateverBefallsTheirMessages() {
        Multiset<Class<?>> endings = HashMultiset.create();
        for (int seed = 0; seed < 150; seed++) {
            try {
                endings.addAll(simulate(new Random(seed)));
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("with seed " + seed, e);
            }
        }

        // Otherwise the faults have been too few, or so many that nothing got far enough to go wrong.
        assertThat(List.of(
                        TransactionOutcome.Committed.class,
                        TransactionOutcome.Halted.class,
                        TransactionOutcome.Expired.class,
                        TransactionOutcome.Failed.class))
                .allSatisfy(kind -> assertThat(endings.count(kind))
                        .as("%s in %s", kind, endings)
                        .isGreaterThan(30));
    }

    @Test
    void aTransferIsAllOrNothingAtWhicheverStepEverythingCrashes() {
        boolean finished = false;
        for (int steps = 0; !finished; steps++) {
            Random random = new Random(steps);
            SimulatedNetwork network = new SimulatedNetwork(random);
            SimulatedBank bank = new SimulatedBank(network, random);
            bank.transfer(1, 2, true, false);
            for (int step = 0; step < steps; step++) {
                network.deliver();
            }
            finished = network.isQuiet();

            network.killSenders();
            network.partitions.forEach(network::crash);

            network.calmDown();
            bank.audit();
        }
    }

    @Test
    void readsThatLostALockBeforeTheLastWasTakenAreNotShownAsASnapshot() {
        List<TestPartition> partitions = List.of(new TestPartition(), new TestPartition());
        IndexMetadata index = TestPartition.index(1, "{'number_of_shards': 2}", "{}");
        partitions.forEach(partition -> partition.define(index));
        List<TransactionPlan.PartitionStep> reads = Stream.of(0, 1)
                .map(shard -> new TransactionPlan.PartitionStep(
                        shard,
                        new TransactionStep.Read(
                                new DocumentKey(index.uuid(), shard, "a"), WriteCondition.NONE, false, true)))
                .toList();
        ProtocolStep<TransactionOutcome> move = TransactionCoordinator.begin(
                new TransactionPlan(reads, null),
                new UUID(1, 1),
                partitions.getFirst().time,
                new TransactionCoordinator.LockWait(0, () -> true));

        while (move instanceof ProtocolStep.Ask<TransactionOutcome> ask) {
            PartitionRequest message = Iterables.getOnlyElement(ask.messages());
            if (message.partition() == 1 && message.command() instanceof Command.Prepare prepare) {
                partitions
                        .getFirst()
                        .append(new Command.Finish(prepare.transaction(), Transaction.Decision.ABANDONED, true));
            }
            move = ask.then()
                    .apply(List.of(PartitionResponse.of(
                            partitions.get(message.partition()).append(message.command()))));
        }

        assertThat(((ProtocolStep.Tell<TransactionOutcome>) move).then())
                .isEqualTo(new ProtocolStep.Done<>(new TransactionOutcome.Expired(partitions.getFirst().time)));
    }

    @Test
    void aTransactionThatWouldReturnTooMuchFromAllPartitionsTogetherIsRefused() {
        SimulatedNetwork network = new SimulatedNetwork(new Random(1));
        IndexMetadata index = TestPartition.index(1, "{'number_of_shards': 3}", "{}");
        WriteAction large = new WriteAction.Put(Source.of("{" + " ".repeat(1 << 20) + "}"));
        List<TransactionPlan.PartitionStep> reads = new ArrayList<>();
        for (int shard = 0; shard < SimulatedNetwork.PARTITIONS; shard++) {
            DocumentKey key = new DocumentKey(index.uuid(), shard, "a");
            network.partitions.get(shard).define(index);
            network.partitions.get(shard).write(new Operation(key, index.version(), null, large, WriteCondition.NONE));
            reads.addAll(Collections.nCopies(
                    22,
                    new TransactionPlan.PartitionStep(
                            shard, new TransactionStep.Read(key, WriteCondition.NONE, true, true))));
        }
        List<TransactionOutcome> endings = new ArrayList<>();

        network.carry(
                TransactionCoordinator.begin(
                        new TransactionPlan(reads, null),
                        network.newId(),
                        1_005_000,
                        new TransactionCoordinator.LockWait(0, () -> true)),
                endings::add);
        network.calmDown();

        assertThat(((TransactionOutcome.Failed) endings.getFirst()).failure().status())
                .isEqualTo(413);
    }

    private static Multiset<Class<?>> simulate(Random random) {
        SimulatedNetwork network = new SimulatedNetwork(random);
        SimulatedBank bank = new SimulatedBank(network, random);
        int faultsInHundred = random.nextInt(25);
        for (int step = 0; step < 400; step++) {
            TestPartition partition = network.partitions.get(random.nextInt(SimulatedNetwork.PARTITIONS));
            switch (random.nextInt(network.isQuiet() ? 4 : 70)) {
                case 0, 1 -> bank.transfer();
                case 2 -> bank.snapshot();
                case 3 -> bank.stampOutsideTransactions();
                case 4, 5 -> network.partitions.forEach(each -> each.pass(Duration.ofMillis(random.nextInt(3_000))));
                case 6, 7, 8, 9 -> network.recover(partition);
                case 10 -> partition.append(new Command.Tick());
                case 11 -> disturb(network, partition, random);
                default -> {
                    if (random.nextInt(100) < faultsInHundred) {
                        network.misdeliver();
                    } else {
                        network.deliver();
                    }
                }
            }
        }
        network.calmDown();
        bank.snapshot();
        network.calmDown();
        bank.audit();
        return bank.endings;
    }

    private static void disturb(SimulatedNetwork network, TestPartition partition, Random random) {
        switch (random.nextInt(6)) {
            case 0 -> network.killSenders();
            case 1 -> network.partitions.forEach(each -> each.pass(Duration.ofSeconds(130)));
            case 2 -> partition.pass(Duration.ofSeconds(6));
            default -> network.crash(partition);
        }
    }
}
