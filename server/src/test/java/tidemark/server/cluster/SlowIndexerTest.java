package tidemark.server.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;
import tidemark.server.startup.StartupException;

@Tag("slow")
class SlowIndexerTest {
    private static final int DOCUMENTS = 40_000;

    /** How many more batches of records the slow indexer may read. */
    private static final Semaphore BATCHES = new Semaphore(1_000_000);

    @TempDir
    Path data;

    @Test
    void aReplicaSetThatFallsBehindHoldsBackNoWriteRefreshOrSearch() throws Exception {
        Map<String, Object> throttled = Map.of(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG, Throttle.class.getName());
        try (Node current = start("current", Map.of(), Role.values());
                Node slow = start("slow", throttled, Role.API, Role.INDEXER)) {
            // Requests go to the slow node, which would rather use its own copy.
            Rest rest = new Rest(slow.url());
            new Rest(current.url())
                    .put("/homes", "{'settings': {'refresh_interval': '1s'}}")
                    .expect(200);
            rest.get("/_cluster/health?wait_for_status=green&wait_for_nodes=2&timeout=1m")
                    .expect(200);
            BATCHES.drainPermits();
            try {
                rest.send("POST", "/homes/_bulk", "{\"index\": {}}\n{}\n".repeat(DOCUMENTS))
                        .expect(200);
                await().atMost(Duration.ofMinutes(1))
                        .pollInterval(Duration.ofSeconds(1))
                        .until(() -> delayAfterOneMoreBatch(rest) > 5);

                rest.put("/homes/_doc/1?timeout=10s", "{}").expect(201);
                await().atMost(Duration.ofSeconds(30)).until(() -> count(rest, "") == DOCUMENTS + 1);
                rest.put("/homes/_doc/2?refresh=true", "{}").expect(201);
                assertThat(count(rest, "")).isEqualTo(DOCUMENTS + 2);
                rest.put("/homes/_doc/3", "{}").expect(201);
                assertThat(count(rest, "?consistency=strong")).isEqualTo(DOCUMENTS + 3);
            } finally {
                BATCHES.release(1_000_000);
            }
            assertThat(count(rest, "?preference=_only_local&consistency=strong"))
                    .isEqualTo(DOCUMENTS + 3);
        }
    }

    private static double delayAfterOneMoreBatch(Rest slow) {
        BATCHES.release();
        return slow.get("/metrics")
                .text()
                .lines()
                .filter(line -> line.startsWith("tidemark_indexer_delay_seconds{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    private static int count(Rest rest, String params) {
        return rest.get("/homes/_count" + params).expect(200).at("/count").asInt();
    }

    private Node start(String replicaSet, Map<String, Object> clientSettings, Role... roles) throws StartupException {
        NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(TestNode.kafkaAddress(), clientSettings);
        return Node.start(TestNode.settings(data.resolve(replicaSet), kafka, "slow-indexer", 1, replicaSet, roles));
    }

    /** Holds the indexing thread in its poll, as a slow disk or network would. */
    public static final class Throttle implements ConsumerInterceptor<byte[], byte[]> {
        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            if (Thread.currentThread().getName().equals("indexer")) {
                BATCHES.acquireUninterruptibly();
            }
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }
}
