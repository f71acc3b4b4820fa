package tidemark.server.broker;

import com.google.common.collect.MapMaker;
import com.google.common.collect.Sets;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import kafka.server.ReplicaManager;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.storage.internals.log.LogConfig;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import tidemark.core.log.Topics;

/**
 * Makes the embedded broker refuse records from other programs while its disk is nearly full. That covers write events
 * and the programs' own topics. It lowers the topics' message size limit in the broker's memory only, so the change
 * needs no disk space and ends with the process. Only one thread may use it.
 */
public final class ExternalProducerBlocker {
    /** Kafka's own transaction markers take 78 bytes, and must still get through. */
    private static final int MARKERS_ONLY_BYTES = 78;

    private final ReplicaManager replicas;
    private final Set<String> writtenByNodes;

    /** Maps each blocking configuration to the one that it replaced. */
    private final Map<LogConfig, LogConfig> replaced = new MapMaker().weakKeys().makeMap();

    private boolean refusing;

    ExternalProducerBlocker(ReplicaManager replicas, Topics topics) {
        this.replicas = replicas;
        this.writtenByNodes = Sets.difference(topics.all(), Set.of(topics.writes()));
    }

    /** Turns the block on or off. Call this regularly, because a new or reconfigured topic starts without the block. */
    public void refuse(boolean refuse) {
        if (refuse || refusing) {
            refusing = refuse;
            replicas.logManager().allLogs().forEach(this::configure);
        }
    }

    private void configure(UnifiedLog log) {
        String topic = log.topicPartition().topic();
        LogConfig current = log.config();
        LogConfig usual = replaced.get(current);
        if (!refusing && usual != null) {
            log.updateConfig(usual);
        } else if (refusing && usual == null && !writtenByNodes.contains(topic) && !Topic.isInternal(topic)) {
            Map<String, Object> settings = new HashMap<>(current.originals());
            settings.put(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, MARKERS_ONLY_BYTES);
            LogConfig refusal = new LogConfig(settings, current.overriddenConfigs);
            replaced.put(refusal, log.updateConfig(refusal));
        }
    }
}
