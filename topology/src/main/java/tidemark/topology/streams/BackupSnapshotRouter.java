package tidemark.topology.streams;

import java.util.UUID;
import java.util.function.IntFunction;
import tidemark.core.backup.PartitionSnapshots;

/** Routes a backup's calls to the snapshots of the partitions that this node serves. */
record BackupSnapshotRouter(IntFunction<OwnedPartition> serving, IntFunction<OwnedPartition> upToDate)
        implements PartitionSnapshots {
    @Override
    public SnapshotInfo hold(UUID backup, int partition) {
        return serving.apply(partition).snapshots().hold(backup);
    }

    /** Ends the pause, and confirms that this node still owns the partition: a replaced owner may not know it yet. */
    @Override
    public boolean release(UUID backup, int partition) {
        OwnedPartition owned = serving.apply(partition);
        return owned.snapshots().release(backup) && upToDate.apply(partition).equals(owned);
    }

    @Override
    public byte[] page(UUID backup, int partition, long number) {
        return serving.apply(partition).snapshots().page(backup, number);
    }

    @Override
    public void discard(UUID backup, int partition) {
        serving.apply(partition).snapshots().discard(backup);
    }
}
