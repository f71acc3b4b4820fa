package tidemark.topology.streams;

import java.util.UUID;
import java.util.function.IntFunction;
import tidemark.core.backup.PartitionSnapshots;

/** The cuts of the partitions that this node serves. */
record LocalPartitionSnapshots(IntFunction<OwnedPartition> serving, IntFunction<OwnedPartition> upToDate)
        implements PartitionSnapshots {
    @Override
    public SnapshotInfo hold(UUID backup, int partition) {
        return serving.apply(partition).cuts().hold(backup);
    }

    /** A former owner may not know that it was replaced, and that the partition went on without it. */
    @Override
    public boolean release(UUID backup, int partition) {
        OwnedPartition owned = serving.apply(partition);
        return owned.cuts().release(backup) && upToDate.apply(partition).equals(owned);
    }

    @Override
    public byte[] page(UUID backup, int partition, long number) {
        return serving.apply(partition).cuts().page(backup, number);
    }

    @Override
    public void discard(UUID backup, int partition) {
        serving.apply(partition).cuts().discard(backup);
    }
}
