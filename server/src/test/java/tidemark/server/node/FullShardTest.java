package tidemark.server.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.server.Rest;
import tidemark.server.TestNode;

class FullShardTest {
    @Test
    void aShardNearLucenesLimitTakesOnlyDeletesUntilTheyHaveMadeRoom(@TempDir Path data) throws Exception {
        NodeSettings.Kafka kafka = new NodeSettings.Kafka.Existing(TestNode.kafkaAddress());
        NodeSettings settings = TestNode.settings(data, kafka, "full-shard", 1, "a", Role.values());
        try (Node node = Node.start(settings, new NodeLimits(100, NodeLimits.DEFAULT.search()), opened -> {})) {
            Rest rest = new Rest(node.url());
            rest.put("/homes", "{'mappings': {'properties': {'rooms': {'type': 'nested'}}}}")
                    .expect(200);
            rest.put("/homes/_doc/castle", "{'rooms': [" + "{}, ".repeat(100) + "{}]}")
                    .expect(201);

            await().atMost(Duration.ofSeconds(30))
                    .until(() -> rest.post("/homes/_update/none", "{'doc': {}}").status() == 400);
            assertThat(rest.put("/homes/_doc/flat", "{}").expect(400).text()).contains("Lucene's limit");
            rest.post(
                            "/_transaction",
                            "{'operations': [{'index': {'_index': 'homes', '_id': 'flat', 'document': {}}}]}")
                    .expect(400);
            rest.get("/homes/_doc/flat").expect(404);
            rest.put("/other/_doc/flat", "{}").expect(201);

            rest.delete("/homes/_doc/castle?refresh=true").expect(200);
            rest.post("/homes/_forcemerge?only_expunge_deletes=true", "").expect(200);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> rest.put("/homes/_doc/flat", "{}").status() == 201);
        }
    }
}
