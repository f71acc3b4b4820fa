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
 * The settings of one node. A port of 0 means any free port.
 *
 * @param name the node's name; if empty, it is derived from the HTTP port
 * @param partitions the number of partitions; if empty, the existing log's number, or the default for a new log
 * @param history how long changes are kept; if empty, the existing log's value, or the default for a new log
 * @param trimInterval how often applied commands are deleted from the log
 * @param slowRequest how long a request must take to be logged; negative to log none
 * @param acceptDataLoss whether to continue with a partition whose commands topic has lost its latest records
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
