package tidemark.topology.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tidemark.core.error.ErrorType;
import tidemark.core.log.Answer;
import tidemark.core.log.Command;
import tidemark.core.log.Envelope;
import tidemark.core.transaction.PartitionRequest;
import tidemark.core.transaction.PartitionResponse;
import tidemark.core.transaction.ProtocolStep;
import tidemark.core.transaction.TransactionRecovery;

/**
 * Partitions whose clocks disagree, and the messages on their way to them. Nothing moves until the test says so, and
 * the seed decides which message it is.
 */
final class SimulatedNetwork {
    static final int PARTITIONS = 3;

    private static final PartitionResponse UNKNOWN =
            new PartitionResponse.Lost(ErrorType.OUTCOME_UNKNOWN.failure("no answer"));
    private static final PartitionResponse REFUSED =
            new PartitionResponse.Lost(ErrorType.UNAVAILABLE_SHARDS.failure("no owner"));

    final List<TestPartition> partitions =
            Stream.generate(TestPartition::new).limit(PARTITIONS).toList();

    private final Random random;
    private final List<Packet> packets = new ArrayList<>();

    /** A message in flight. Its listener is called at most once, and it may be refused only if no copy has arrived. */
    private record Packet(int partition, Envelope envelope, Consumer<PartitionResponse> listener, boolean isOnlyCopy) {
        Packet unheard(Envelope copy) {
            return new Packet(partition, copy, response -> {}, false);
        }
    }

    SimulatedNetwork(Random random) {
        this.random = random;
    }

    boolean isQuiet() {
        return packets.isEmpty();
    }

    UUID newId() {
        return new UUID(random.nextLong(), random.nextLong());
    }

    <R> void carry(ProtocolStep<R> move, Consumer<R> whenDone) {
        switch (move) {
            case ProtocolStep.Done<R> done -> whenDone.accept(done.result());
            case ProtocolStep.Tell<R> tell -> {
                send(tell.message(), response -> {});
                carry(tell.then(), whenDone);
            }
            case ProtocolStep.Ask<R> ask
            when ask.messages().isEmpty() -> carry(ask.then().apply(List.of()), whenDone);
            case ProtocolStep.Ask<R> ask -> {
                Map<Integer, PartitionResponse> heard = new TreeMap<>();
                for (int i = 0; i < ask.messages().size(); i++) {
                    int position = i;
                    send(ask.messages().get(i), response -> {
                        heard.put(position, response);
                        if (heard.size() == ask.messages().size()) {
                            carry(ask.then().apply(List.copyOf(heard.values())), whenDone);
                        }
                    });
                }
            }
        }
    }

    void deliver() {
        Packet packet = take();
        packet.listener()
                .accept(PartitionResponse.of(partitions.get(packet.partition()).append(packet.envelope())));
    }

    /** Injects a fault into one message. */
    void misdeliver() {
        Packet packet = take();
        Envelope sent = packet.envelope();
        switch (random.nextInt(6)) {
            case 0 -> packet.listener().accept(packet.isOnlyCopy() ? REFUSED : UNKNOWN);
            case 1 -> packet.listener().accept(UNKNOWN);
            case 2 -> {
                // The sender takes the message for lost, but it still arrives.
                packets.add(packet.unheard(sent));
                packet.listener().accept(UNKNOWN);
            }
            case 3 -> packets.add(packet.unheard(sent)); // Its sender dies.
            default -> {
                // Two-phase commit must tolerate a duplicate even if the log cannot recognise it as one.
                boolean disguised = spansPartitions(sent.command()) && random.nextBoolean();
                packets.add(packet.unheard(disguised ? envelope(packet.partition(), sent.command()) : sent));
                packets.add(new Packet(packet.partition(), sent, packet.listener(), false));
            }
        }
    }

    /** Simulates the crash of whoever waits for these messages. They may still arrive. */
    void killSenders() {
        packets.replaceAll(packet -> packet.unheard(packet.envelope()));
    }

    /** The partition loses what it had not committed, and must come back just as it was. */
    void crash(TestPartition partition) {
        List<String> documents = partition.documents.changelogInHex();
        List<String> internal = partition.internal.changelogInHex();
        int committed = random.nextInt(partition.logLength() + 1);
        List<Answer> unused = partition.crashAndReplay(committed, committed);
        assertThat(partition.documents.changelogInHex()).isEqualTo(documents);
        assertThat(partition.internal.changelogInHex()).isEqualTo(internal);
        partition.takeOver();
    }

    void recover(TestPartition partition) {
        partition
                .machine
                .overdue(partition.time)
                .forEach(overdue -> carry(TransactionRecovery.of(overdue), ended -> {}));
    }

    /** Lets all that is under way finish, with no more faults. */
    void calmDown() {
        do {
            for (int left = 50; left > 0 && !isQuiet(); left--) {
                deliver();
            }
            partitions.forEach(partition -> partition.pass(Duration.ofSeconds(3)));
            partitions.forEach(this::recover);
            assertThat(partitions.getFirst().logLength())
                    .as("a log that should have come to rest")
                    .isLessThan(20_000);
        } while (!isQuiet()
                || partitions.stream()
                        .anyMatch(partition ->
                                !partition.machine.overdue(Long.MAX_VALUE).isEmpty()));
    }

    private static boolean spansPartitions(Command command) {
        return switch (command) {
            case Command.Retry retry -> spansPartitions(retry.command());
            case Command.Conclude conclude -> spansPartitions(conclude.commit());
            default -> !(command instanceof Command.Transact || command instanceof Command.Write);
        };
    }

    private void send(PartitionRequest message, Consumer<PartitionResponse> listener) {
        packets.add(new Packet(message.partition(), envelope(message.partition(), message.command()), listener, true));
    }

    private Envelope envelope(int partition, Command command) {
        long time = partitions.get(partition).time;
        return new Envelope(newId(), time, time + Envelope.TIMEOUT.toMillis(), true, command);
    }

    private Packet take() {
        return packets.remove(random.nextInt(packets.size()));
    }
}
