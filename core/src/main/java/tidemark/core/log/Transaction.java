package tidemark.core.log;

import java.util.List;
import java.util.UUID;

/**
 * Identifies one attempt at a two-phase commit. Every command of the attempt carries this whole record.
 *
 * @param expiresAt once a partition's clock is past this, the partition refuses to prepare, and proposes to abandon the
 *     transaction if it is prepared
 * @param partitions in ascending order, which is the order in which they are locked
 */
public record Transaction(UUID id, long expiresAt, List<Integer> partitions) {

    /** How a transaction ended. */
    public enum Decision {
        COMMITTED,
        /** The transaction's coordinator aborted it. This proves that the transaction held its locks until then. */
        ROLLED_BACK,
        /** The transaction was aborted because it timed out, or because the answer to its commit was lost. */
        ABANDONED,
        /** The transaction ended so long ago that the partition no longer knows how. */
        FORGOTTEN
    }

    /** Returns the home partition: the lowest one, whose log decides whether the transaction commits. */
    public int home() {
        return partitions.getFirst();
    }

    public List<Integer> others() {
        return partitions.subList(1, partitions.size());
    }
}
