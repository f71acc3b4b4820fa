package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Futures;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** An owner with an embedded broker skips the fetch of its own commands, but others can append to its log too. */
class ForeignCommandsTest {
    private static final int WRITERS = 4;
    private static final int WRITES_EACH = 150;

    private final Rest rest = TestNode.rest();

    @Test
    void ownCommandsAreEachAppliedOnceHoweverOthersFallBetweenThem() {
        String index = TestNode.newIndex("{}");
        int partition = Integer.parseInt(
                rest.get("/_cat/shards" + index + "?h=partition").text().strip());

        try (ExecutorService threads = Executors.newCachedThreadPool();
                KafkaProducer<byte[], byte[]> log = new KafkaProducer<>(
                        Map.of("bootstrap.servers", TestNode.kafkaAddress()),
                        new ByteArraySerializer(),
                        new ByteArraySerializer())) {
            List<CompletableFuture<List<Integer>>> writers = Stream.generate(
                            () -> CompletableFuture.supplyAsync(() -> versionsOfWrites(index), threads))
                    .limit(WRITERS)
                    .toList();
            while (!writers.stream().allMatch(CompletableFuture::isDone)) {
                byte[] barrier = CommandFormat.encode(Envelope.of(UUID.randomUUID(), 0, false, new Command.Barrier()));
                Futures.getUnchecked(
                        log.send(new ProducerRecord<>(new Topics("tidemark").commands(), partition, null, barrier)));
            }

            assertThat(writers.stream()
                            .flatMap(writer -> writer.join().stream())
                            .sorted())
                    .isEqualTo(IntStream.rangeClosed(1, WRITERS * WRITES_EACH)
                            .boxed()
                            .toList());
        }
    }

    private List<Integer> versionsOfWrites(String index) {
        return Stream.generate(
                        () -> rest.put(index + "/_doc/1", "{}").at("/_version").asInt())
                .limit(WRITES_EACH)
                .toList();
    }
}
