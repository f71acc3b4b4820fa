package tidemark.server.node;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.params.SetParams;
import tidemark.core.cluster.Role;
import tidemark.core.log.Command;
import tidemark.core.log.CommandFormat;
import tidemark.core.log.Envelope;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.startup.StartupException;

/** Writes records that no healthy node would write to a node's own topics, and then restarts the node. */
@Timeout(120)
class StrayRecordsTest {
    private static final byte[] EVENT = "{\"index\": {\"_index\": \"homes\", \"_id\": \"9\"}}".getBytes(UTF_8);

    private Topics topics;

    @TempDir
    Path data;

    @Test
    void recordsOfAProducerThatMistypedItsTopicArePassedOver() throws Exception {
        topics = new Topics("strays");
        try (Node node = start();
                KafkaProducer<byte[], byte[]> plain = producer(Map.of());
                KafkaProducer<byte[], byte[]> transactional = producer(Map.of("transactional.id", "mistyped"))) {
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/1", "{}").expect(201);
            for (String topic : List.of(topics.commands(), topics.documents(), topics.internal())) {
                plain.send(new ProducerRecord<>(topic, "customer-7".getBytes(UTF_8), EVENT))
                        .get();
                plain.send(new ProducerRecord<>(topic, "id-7".getBytes(UTF_8), null))
                        .get();
                plain.send(new ProducerRecord<>(topic, "m".getBytes(UTF_8), new byte[0]))
                        .get();
            }
            transactional.initTransactions();
            for (int round = 0; round < 2; round++) {
                transactional.beginTransaction();
                transactional
                        .send(new ProducerRecord<>(topics.commands(), EVENT))
                        .get();
                rest.put("/homes/_doc/1", "{}").expect(200);
                if (round == 0) {
                    transactional.abortTransaction();
                } else {
                    transactional.commitTransaction();
                }
            }
            rest.put("/homes/_doc/2?refresh=true", "{}").expect(201);
            assertThat(node.failure()).isNotDone();
        }
        KafkaFiles.delete(data.resolve("rocksdb"));
        KafkaFiles.delete(data.resolve("lucene"));

        try (Node node = start()) {
            Rest rest = new Rest(node.url());
            assertThat(rest.put("/homes/_doc/1?refresh=true", "{}")
                            .at("/_version")
                            .asInt())
                    .isEqualTo(4);
            assertThat(rest.get("/homes/_count").at("/count").asInt()).isEqualTo(2);
            assertThat(rest.get("/homes/_changes").expect(200).at("/changes")).hasSize(5);
        }
    }

    @Test
    void aCommandFromAClockThatWasEightHoursFastStopsNeitherExpiriesNorPublishing() throws Exception {
        topics = new Topics("fast");
        try (Node node = start();
                KafkaProducer<byte[], byte[]> log = producer(Map.of())) {
            Rest rest = new Rest(node.url());
            rest.put("/homes", "{'settings': {'changes.publish': true, 'gc_deletes': '200ms'}}")
                    .expect(200);
            long fast = System.currentTimeMillis() + Duration.ofHours(8).toMillis();
            byte[] barrier = CommandFormat.encode(Envelope.of(UUID.randomUUID(), fast, false, new Command.Barrier()));
            log.send(new ProducerRecord<>(topics.commands(), barrier)).get();
        }

        try (Node node = start();
                Jedis redis = new Jedis(node.redisUrl().orElseThrow(), 60_000)) {
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/1?refresh=true", "{}").expect(201);
            redis.set("brief", "v", SetParams.setParams().px(200));
            redis.set("hour", "v", SetParams.setParams().pxAt(System.currentTimeMillis() + 3_600_000));

            await().atMost(Duration.ofSeconds(20)).until(() -> redis.get("brief") == null);
            assertThat(redis.ttl("hour")).isBetween(3_400L, 3_600L);
            rest.delete("/homes/_doc/2?version_type=external&version=5").expect(404);
            await("the end of the tombstone")
                    .atMost(Duration.ofSeconds(20))
                    .until(() -> rest.put("/homes/_doc/2?version_type=external&version=1", "{}")
                                    .status()
                            == 201);
            assertThat(node.failure()).isNotDone();
        }
    }

    private static KafkaProducer<byte[], byte[]> producer(Map<String, Object> settings) {
        Map<String, Object> config = new HashMap<>(settings);
        config.put("bootstrap.servers", TestNode.kafkaAddress());
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    private Node start() throws StartupException {
        NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(TestNode.kafkaAddress());
        return Node.start(TestNode.settings(data, kafka, topics.prefix(), 1, "main", Role.values()));
    }
}
