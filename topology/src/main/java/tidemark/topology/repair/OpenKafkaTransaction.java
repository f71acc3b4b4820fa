package tidemark.topology.repair;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;

/** A Kafka transaction that has records on a changelog partition, and no commit or abort marker after them. */
record OpenKafkaTransaction(TopicPartition changelog, long producerId, long startOffset) {

    static Set<OpenKafkaTransaction> on(Admin admin, List<TopicPartition> changelogs)
            throws ExecutionException, InterruptedException {
        Set<OpenKafkaTransaction> open = new HashSet<>();
        admin.describeProducers(changelogs)
                .all()
                .get()
                .forEach((changelog, state) -> state.activeProducers()
                        .forEach(producer -> producer.currentTransactionStartOffset()
                                .ifPresent(start ->
                                        open.add(new OpenKafkaTransaction(changelog, producer.producerId(), start)))));
        return open;
    }

    boolean isStillOpen(Admin admin) throws ExecutionException, InterruptedException {
        return on(admin, List.of(changelog)).contains(this);
    }
}
