package tidemark.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tidemark.core.json.Source;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Envelope;
import tidemark.core.log.Operation;
import tidemark.core.log.Topics;
import tidemark.core.log.Transaction;
import tidemark.core.log.Transaction.Decision;
import tidemark.core.log.TransactionStep;
import tidemark.core.write.WriteAction;
import tidemark.core.write.WriteCondition;

/** Simulates a coordinator that dies between the phases, by writing the first phase's commands directly to the log. */
class DeadCoordinatorTest {
    private final Rest rest = TestNode.rest();

    private record Place(String index, UUID uuid, int partition) {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOwnersEndItsTransactionAsHomeDecidedWhileRequestsWait(boolean committedAtHome) {
        List<Place> places = twoIndicesOnDifferentPartitions();
        Place home = places.getFirst();
        Place other = places.getLast();

        try (KafkaProducer<byte[], byte[]> log = new KafkaProducer<>(
                Map.of("bootstrap.servers", TestNode.kafkaAddress()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            // This connects, and moves the cluster clock up to the wall clock, by which the transaction is dated.
            append(log, home, new Command.Barrier());
            log.flush();
            await().until(() -> rest.put(home.index() + "/_doc/first", "{}").status() == 201);
            Transaction transaction = new Transaction(
                    UUID.randomUUID(),
                    System.currentTimeMillis() + 3_000,
                    List.of(home.partition(), other.partition()));
            append(log, home, prepare(transaction, home));
            append(log, other, prepare(transaction, other));
            if (committedAtHome) {
                append(log, home, new Command.Finish(transaction, Decision.COMMITTED, true));
            }
        }
        // Once these are answered, the owners have read what came before them.
        places.forEach(
                place -> rest.put(place.index() + "/_doc/unrelated", "{}").expect(201));

        int atOther = rest.get(other.index() + "/_doc/1").status();
        assertThat(rest.get(home.index() + "/_doc/1").status())
                .isEqualTo(atOther)
                .isEqualTo(committedAtHome ? 200 : 404);
        places.forEach(place -> rest.put(place.index() + "/_doc/1", "{}").expect(committedAtHome ? 200 : 201));
    }

    private List<Place> twoIndicesOnDifferentPartitions() {
        Map<Integer, Place> places = new TreeMap<>();
        while (places.size() < 2) {
            String index = TestNode.newIndex("{}");
            int partition = Integer.parseInt(
                    rest.get("/_cat/shards" + index + "?h=partition").text().strip());
            UUID uuid = UUID.fromString(
                    rest.get("/_cat/indices" + index + "?h=uuid").text().strip());
            places.put(partition, new Place(index, uuid, partition));
        }
        return List.copyOf(places.values());
    }

    private static Command prepare(Transaction transaction, Place place) {
        Operation put = new Operation(
                new DocumentKey(place.uuid(), 0, "1"),
                1,
                null,
                new WriteAction.Put(Source.of("{}")),
                WriteCondition.NONE);
        return new Command.Prepare(transaction, List.of(new TransactionStep.Write(put)));
    }

    private static void append(KafkaProducer<byte[], byte[]> log, Place place, Command command) {
        byte[] record =
                CommandFormat.encode(Envelope.of(UUID.randomUUID(), System.currentTimeMillis(), false, command));
        Future<?> unused =
                log.send(new ProducerRecord<>(new Topics("tidemark").commands(), place.partition(), null, record));
    }
}
