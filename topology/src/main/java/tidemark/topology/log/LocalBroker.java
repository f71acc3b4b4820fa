package tidemark.topology.log;

import java.util.List;
import java.util.OptionalLong;
import org.apache.kafka.common.TopicPartition;

/** A Kafka broker in this process, which holds the only copy of every partition. One thread at a time may append to each. */
public interface LocalBroker {
    /**
     * Appends records as one batch, and returns the offset of the first once they are on disk. If the broker is not the
     * partition's leader at the moment, it appends nothing and returns empty.
     */
    OptionalLong append(TopicPartition partition, List<byte[]> values);

    /** Returns the offset that the next record will get, or empty if the broker has not loaded the partition. */
    OptionalLong endOffset(TopicPartition partition);
}
