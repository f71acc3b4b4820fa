package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.server.OutsideKafka;
import tidemark.server.Rest;
import tidemark.server.TestNode;

/** Runs nodes on an external broker. */
class ExistingKafkaTest {
    private static final String PREFIX = "second";
    private static final int WRITES = 20;

    @Test
    void aTrimmedLogGivesANodeWithAnEmptyFolderEverythingBack(@TempDir Path first, @TempDir Path second)
            throws Exception {
        try (Node node = Node.start(settings(first, 1));
                Admin admin = Admin.create(Map.of("bootstrap.servers", OutsideKafka.address()))) {
            Rest rest = new Rest(node.url());
            rest.put("/flats", "{'settings': {'translog.flush_threshold_period': '200ms'}}")
                    .expect(200);
            for (int price = 1; price <= WRITES; price++) {
                assertThat(rest.put("/flats/_doc/1", "{'price': " + price + "}")
                                .at("/_version")
                                .asInt())
                        .isEqualTo(price);
            }
            TopicPartition commands = new TopicPartition(PREFIX + ".commands", 0);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> admin.listOffsets(Map.of(commands, OffsetSpec.earliest()))
                                    .partitionResult(commands)
                                    .get()
                                    .offset()
                            > WRITES);
        }

        assertThatThrownBy(() -> Node.start(settings(second, 2))).hasMessageContaining("has 1 partitions");

        try (Node node = Node.start(settings(second, 1), ExistingKafkaTest::assertOpenButNotReady)) {
            Rest rest = new Rest(node.url());
            assertThat(rest.get("/flats/_doc/1").at("/_version").asInt()).isEqualTo(WRITES);
            assertThat(rest.get("/flats/_search")
                            .at("/hits/hits/0/_source/price")
                            .asInt())
                    .isEqualTo(WRITES);
            assertThat(rest.put("/flats/_doc/2", "{}").at("/_primary_term").asInt())
                    .isEqualTo(2);
        }
    }

    private static void assertOpenButNotReady(Node node) {
        Rest rest = new Rest(node.url());
        rest.put("/early/_doc/1", "{}").expect(201);
        rest.get("/_cluster/health").expect(503);
    }

    private static NodeSettings settings(Path data, int partitions) {
        return TestNode.settings(
                data,
                new NodeSettings.Kafka.Existing(OutsideKafka.address()),
                PREFIX,
                partitions,
                "main",
                Role.values());
    }
}
