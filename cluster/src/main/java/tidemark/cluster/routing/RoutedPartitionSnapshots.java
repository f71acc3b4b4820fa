package tidemark.cluster.routing;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.UUID;
import java.util.function.Function;
import tidemark.core.backup.PartitionSnapshots;

/**
 * Routes a backup's calls to each partition's owner. After a failover the calls fail, because the new owner does not
 * have its predecessor's snapshots.
 */
public record RoutedPartitionSnapshots(Failover failover) implements PartitionSnapshots {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    @Override
    public SnapshotInfo hold(UUID backup, int partition) {
        return ask(partition, snapshots -> snapshots.hold(backup, partition));
    }

    @Override
    public boolean release(UUID backup, int partition) {
        return ask(partition, snapshots -> snapshots.release(backup, partition));
    }

    @Override
    public byte[] page(UUID backup, int partition, long number) {
        return ask(partition, snapshots -> snapshots.page(backup, partition, number));
    }

    @Override
    public void discard(UUID backup, int partition) {
        ask(partition, snapshots -> {
            snapshots.discard(backup, partition);
            return true;
        });
    }

    @CanIgnoreReturnValue
    private <T> T ask(int partition, Function<PartitionSnapshots, T> question) {
        return failover.call(
                CandidateNodes.ownerOf(partition),
                TIMEOUT,
                (node, services) -> question.apply(services.get(PartitionSnapshots.class)));
    }
}
