package tidemark.server.changes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tidemark.core.cluster.Role;
import tidemark.core.log.Topics;
import tidemark.server.Rest;
import tidemark.server.TestNode;
import tidemark.server.node.Node;
import tidemark.server.node.NodeSettings;

class DeletedTopicTest {
    private static final Topics TOPICS = new Topics("deleted");

    @Test
    void theTopicOfChangesIsMadeWhenAnIndexAsksAndAgainIfItIsDeleted(@TempDir Path data) throws Exception {
        String kafka = TestNode.kafkaAddress();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka));
                Node node = Node.start(TestNode.settings(
                        data,
                        new NodeSettings.Kafka.Existing(kafka),
                        TOPICS.prefix(),
                        1,
                        "main",
                        Role.API,
                        Role.STORE))) {
            Rest rest = new Rest(node.url());
            rest.put("/homes/_doc/1", "{}").expect(201);
            assertThat(admin.listTopics().names().get()).doesNotContain(TOPICS.changes());
            rest.put("/homes/_settings", "{'changes.publish': true}").expect(200);
            // The document is written only once, because a change still in flight would correctly go to the new topic.
            rest.put("/homes/_doc/before", "{}").expect(201);
            eventually(() -> assertThat(publishedIds()).containsExactly("before"));

            admin.deleteTopics(List.of(TOPICS.changes())).all().get();

            // A write may still reach the old topic, since a broker hears of a deletion a moment after it was
            // acknowledged.
            eventually(() -> {
                rest.put("/homes/_doc/after", "{}");
                assertThat(publishedIds()).containsOnly("after");
            });
            assertThat(node.failure()).isNotDone();
        }
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Duration.ofMinutes(2)).ignoreExceptions().untilAsserted(assertion);
    }

    private static List<String> publishedIds() {
        return WholeTopic.changesOf("homes", TestNode.kafkaAddress(), TOPICS).stream()
                .map(change -> change.get("_id").asText())
                .toList();
    }
}
