package tidemark.server.changes;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import tidemark.core.json.Json;
import tidemark.core.log.Topics;

/** A {@code read_committed} consumer of the topic of changes. */
final class ChangesTopic {
    private ChangesTopic() {}

    /** Every record of an index, once there are at least so many. */
    static List<JsonNode> read(String kafka, String prefix, String index, int count) {
        Map<String, Object> config = Map.of("bootstrap.servers", kafka, "isolation.level", "read_committed");
        try (Consumer<String, String> consumer =
                new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(new Topics(prefix).changes()).stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            List<JsonNode> found = new ArrayList<>();
            await().pollInSameThread().atMost(Duration.ofMinutes(1)).until(() -> {
                for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
                    if (record.key().startsWith(index + "/")) {
                        found.add(Json.parse(record.value()));
                    }
                }
                return found.size() >= count
                        && partitions.stream()
                                .allMatch(partition ->
                                        consumer.currentLag(partition).orElse(1) == 0);
            });
            return found;
        }
    }
}
