package tidemark.server.changes;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.config.ConfigResource;
import tidemark.core.log.ChangelogFormat;
import tidemark.core.log.DocumentKey;
import tidemark.core.log.Topics;

/** Has a broker compact a documents changelog as early as the history allows, and looks at what is left. */
record Cleaner(String kafka, Topics topics) {

    void wakeOften() throws ExecutionException, InterruptedException {
        set(new ConfigResource(ConfigResource.Type.BROKER, ""), "log.cleaner.backoff.ms", "200");
    }

    void hurry() throws ExecutionException, InterruptedException {
        wakeOften();
        set(new ConfigResource(ConfigResource.Type.TOPIC, topics.documents()), "min.cleanable.dirty.ratio", "0");
    }

    /** Simulates the end of the twelve hours for which Kafka keeps a tombstone. A node soon restores the setting. */
    void dropRemovals() throws ExecutionException, InterruptedException {
        set(new ConfigResource(ConfigResource.Type.TOPIC, topics.documents()), "delete.retention.ms", "0");
    }

    void set(ConfigResource resource, String name, String value) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", kafka))) {
            AlterConfigOp change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
            admin.incrementalAlterConfigs(Map.of(resource, List.of(change)))
                    .all()
                    .get();
        }
    }

    /** The ids that the changelog still has any record of. */
    Multiset<String> traces() {
        Multiset<String> ids = HashMultiset.create();
        for (ConsumerRecord<byte[], byte[]> record : WholeTopic.read(kafka, topics.documents())) {
            if (ChangelogFormat.decodeKey(record.key()) instanceof DocumentKey document) {
                ids.add(document.id());
            }
        }
        return ids;
    }
}
