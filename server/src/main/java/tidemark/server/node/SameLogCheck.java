package tidemark.server.node;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicListing;
import tidemark.core.log.Topics;
import tidemark.server.disk.DataFolder;
import tidemark.server.node.NodeSettings.Kafka;
import tidemark.server.startup.StartupException;

/**
 * Refuses to start if the data folder was used with a different log. A node creates any topic that it does not find, so
 * a wrong flag or a lost log would otherwise produce a healthy but empty node. A refused start creates no topics.
 */
record SameLogCheck(NodeSettings settings, DataFolder data) {
    private static final String DOCUMENTS_SUFFIX = new Topics("").documents();

    /** Call this before the embedded broker starts, because the broker creates its folder. */
    void checkKindOfKafka() throws StartupException, IOException {
        boolean holdsLog = Files.exists(data.kafka());
        if (holdsLog && !isEmbedded()) {
            throw new StartupException(
                    settings.data() + " holds the data of an embedded broker, which --kafka would not see."
                            + " To move it: start without --kafka, run `tidemark backup FILE`, start with --kafka and a new"
                            + " --data folder, and run `tidemark restore FILE`. If you no longer need it, move "
                            + data.kafka() + " away");
        }
        if (!holdsLog && isEmbedded() && !data.cachedLogIds().isEmpty()) {
            throw refusal("it has served a log, but " + data.kafka()
                    + " is missing. If the log is on another Kafka, give" + " --kafka; otherwise put that folder back");
        }
    }

    /** Call this before any topic is created. */
    void checkTopics(Admin admin) throws StartupException, IOException, ExecutionException, InterruptedException {
        Topics topics = settings.topics();
        Map<String, TopicListing> existing =
                admin.listTopics().namesToListings().get();
        Map<String, String> logIdsByPrefix = logIdsByPrefix(existing.values());
        Set<String> cached = data.cachedLogIds();
        if (cached.isEmpty()) {
            // The embedded broker's data is in the folder, so its topics show which prefix was used even after the
            // RocksDB and Lucene files were deleted.
            if (isEmbedded() && !logIdsByPrefix.isEmpty() && !logIdsByPrefix.containsKey(topics.prefix())) {
                throw otherPrefix(String.join(" or ", logIdsByPrefix.keySet()));
            }
            return;
        }
        if (!cached.contains(logIdsByPrefix.getOrDefault(topics.prefix(), ""))) {
            Optional<String> served = logIdsByPrefix.keySet().stream()
                    .filter(prefix -> cached.contains(logIdsByPrefix.get(prefix)))
                    .findFirst();
            throw served.map(this::otherPrefix)
                    .orElseGet(() -> refusal("the log that it has served is not on this Kafka. Either this is another"
                            + " Kafka than before, or the topics were deleted"));
        }
        for (String topic : List.of(topics.commands(), topics.internal())) {
            if (!existing.containsKey(topic)) {
                throw refusal("the log that it has served has lost the topic " + topic);
            }
        }
    }

    private boolean isEmbedded() {
        return settings.kafka() instanceof Kafka.Embedded;
    }

    /** A log's id is that of its documents changelog. */
    private static Map<String, String> logIdsByPrefix(Collection<TopicListing> topics) {
        Map<String, String> ids = new TreeMap<>();
        for (TopicListing topic : topics) {
            String name = topic.name();
            if (name.endsWith(DOCUMENTS_SUFFIX)) {
                ids.put(
                        name.substring(0, name.length() - DOCUMENTS_SUFFIX.length()),
                        topic.topicId().toString());
            }
        }
        return ids;
    }

    private StartupException otherPrefix(String served) {
        return refusal("it has served --topic-prefix " + served + ", not "
                + settings.topics().prefix());
    }

    private StartupException refusal(String reason) {
        return new StartupException("cannot use " + settings.data() + ": " + reason
                + ". To start on another log, or to restore a backup, give a new --data folder");
    }
}
