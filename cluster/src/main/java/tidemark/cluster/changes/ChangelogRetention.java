package tidemark.cluster.changes;

import java.time.Duration;
import tidemark.core.catalog.Catalog;
import tidemark.core.log.HistoryRetention;

/** Keeps Kafka's compaction in step with the cluster setting {@code history.retention}. Any thread may call. */
public interface ChangelogRetention {

    /** What the changelog held for certain while this catalog was the current one. */
    HistoryRetention of(Catalog catalog);

    /** The length that holds while the setting is absent. */
    Duration firstLength(Catalog catalog);

    /** Refuses if Kafka would not let this node apply the length. */
    void requireChangeable(Duration length);

    /** Applies the setting that the catalog has now. */
    void apply();
}
