package tidemark.core.backup;

import java.util.UUID;
import tidemark.core.log.CatalogEntries;

/**
 * The partitions as they were when a backup began. All are held still at once, for a moment, so together they are a state
 * that the cluster really was in. Any thread may call, and any call may be repeated.
 */
public interface PartitionSnapshots {
    /** Only {@link CatalogEntries#PARTITION} has entries in its catalog. */
    record SnapshotInfo(long term, CatalogEntries catalog) {}

    /** Keeps the partition's state, and stops it from changing until {@link #release}, or for two seconds at most. */
    SnapshotInfo hold(UUID backup, int partition);

    /** Whether the partition was held, and had this one owner, all the time since {@link #hold}. */
    boolean release(UUID backup, int partition);

    /** An encoded {@link BackupPage}. They count from 0, and must be read in order. */
    byte[] page(UUID backup, int partition, long number);

    /** A cut that is left idle is discarded too. */
    void discard(UUID backup, int partition);
}
