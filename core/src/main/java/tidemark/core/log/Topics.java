package tidemark.core.log;

import java.time.Duration;
import java.util.Set;

/** The names that one Tidemark cluster uses in Kafka. The prefix is also its Streams application and group. */
public record Topics(String prefix) {
    public static final String DOCUMENTS_STORE = "documents";
    public static final String INTERNAL_STORE = "internal";

    /** A member of a group that is silent for this long loses its partitions. It is the least that brokers allow. */
    public static final Duration SESSION_TIMEOUT = Duration.ofSeconds(6);

    /** Members learn of a rebalance from the reply to a heartbeat. */
    public static final Duration HEARTBEAT = Duration.ofMillis(500);

    /** The group that every node joins, to be found by the others. */
    public String nodesGroup() {
        return prefix + ".nodes";
    }

    /** The group whose members share one searchable copy of everything. */
    public String indexersGroup(String replicaSet) {
        return prefix + ".indexers." + replicaSet;
    }

    public String commands() {
        return prefix + ".commands";
    }

    /** Where the indices that ask for it publish their changes. */
    public String changes() {
        return prefix + ".changes";
    }

    /** Where clients produce write events. */
    public String writes() {
        return prefix + ".writes";
    }

    /** Where each write event gets its result. */
    public String results() {
        return prefix + ".results";
    }

    /** How far each partition of the write events has got its results. */
    public String bookmarks() {
        return prefix + ".bookmarks";
    }

    /** The group whose members share out the write events. Their transactional ids begin with it too. */
    public String eventsGroup() {
        return prefix + ".events";
    }

    /** The changelog that indexers read. */
    public String documents() {
        return changelogOf(DOCUMENTS_STORE);
    }

    public String internal() {
        return changelogOf(INTERNAL_STORE);
    }

    /** The topic of changes is among them, although it may not exist. */
    public Set<String> all() {
        return Set.of(commands(), documents(), internal(), changes(), writes(), results(), bookmarks());
    }

    /** Kafka Streams chooses this form. */
    private String changelogOf(String store) {
        return prefix + "-" + store + "-changelog";
    }
}
