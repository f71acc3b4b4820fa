package tidemark.server.node;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import tidemark.core.cluster.Role;
import tidemark.core.log.HistoryRetention;
import tidemark.core.log.Topics;

/**
 * How a node is to run. A port of 0 means any free one.
 *
 * @param name empty for one made from the HTTP port
 * @param partitions empty for the stored number, or the default in a new log
 * @param history likewise
 * @param trimInterval how often applied commands are deleted from the log
 * @param slowRequest how long a request must take to be logged; negative for none
 * @param acceptDataLoss whether to go on with a partition whose commands topic has lost its tail
 */
public record NodeSettings(
        Optional<String> name,
        Set<Role> roles,
        String replicaSet,
        Path data,
        AccessSettings access,
        int httpPort,
        int redisPort,
        Kafka kafka,
        Topics topics,
        OptionalInt partitions,
        Optional<HistoryRetention> history,
        Duration trimInterval,
        Duration slowRequest,
        boolean acceptDataLoss) {

    public static final Duration DEFAULT_TRIM_INTERVAL = Duration.ofMinutes(1);

    public sealed interface Kafka {
        record Embedded(int port) implements Kafka {}

        /** Every Kafka client of the node is given the {@code clientSettings}. */
        record Existing(String bootstrapServers, Map<String, Object> clientSettings) implements Kafka {
            public Existing(String bootstrapServers) {
                this(bootstrapServers, Map.of());
            }
        }
    }
}
