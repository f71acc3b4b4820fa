package tidemark.core.log;

import java.util.List;
import java.util.UUID;

/**
 * One attempt at a transaction that spans partitions. Every message of the attempt carries all of this.
 *
 * @param expiresAt once a partition's clock is past this, it prepares no more, and proposes to abandon what it has
 * @param partitions in ascending order, which is the order in which they are locked
 */
public record Transaction(UUID id, long expiresAt, List<Integer> partitions) {

    /** How a transaction ended. */
    public enum Decision {
        COMMITTED,
        /** Ended by its coordinator with no effect, which proves that it held its locks until then. */
        ROLLED_BACK,
        /** Ended with no effect by someone who could not wait for the coordinator. */
        ABANDONED,
        /** It ended so long ago that the partition no longer knows how. */
        FORGOTTEN
    }

    /** The partition whose log decides the fate. */
    public int home() {
        return partitions.getFirst();
    }

    public List<Integer> others() {
        return partitions.subList(1, partitions.size());
    }
}
