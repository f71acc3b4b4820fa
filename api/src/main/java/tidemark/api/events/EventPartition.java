package tidemark.api.events;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A partition of the writes topic. The topic id distinguishes it from a partition of an earlier topic with the same
 * name.
 */
record EventPartition(TopicPartition partition, Uuid topicId) {

    static EventPartition current(EventSettings settings, TopicPartition partition)
            throws ExecutionException, InterruptedException {
        return new EventPartition(
                partition, settings.describe(partition.topic()).topicId());
    }

    byte[] bookmarkKey() {
        return (topicId + "/" + partition.partition()).getBytes(UTF_8);
    }

    UUID journal() {
        return UUID.nameUUIDFromBytes(bookmarkKey());
    }
}
