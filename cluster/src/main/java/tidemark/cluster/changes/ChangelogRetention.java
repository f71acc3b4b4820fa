package tidemark.cluster.changes;

import java.time.Duration;
import tidemark.core.catalog.Catalog;
import tidemark.core.log.HistoryRetention;

/** Keeps Kafka's compaction in step with the cluster setting {@code history.retention}. Any thread may call. */
public interface ChangelogRetention {

    /** Returns the history that the changelog was guaranteed to hold while this catalog was current. */
    HistoryRetention of(Catalog catalog);

    /** Returns the retention that applies while the setting is absent. */
    Duration firstLength(Catalog catalog);

    /** Throws if Kafka would not let this node apply the retention. */
    void requireChangeable(Duration length);

    /** Applies the catalog's current setting to the topic. */
    void apply();
}
