package tidemark.core.cluster;

/**
 * Kafka's replicas of one partition, in whichever of our topics has the fewest in sync.
 *
 * @param inSync those that every write now waits for
 */
public record LogCopies(int assigned, int inSync) {

    public boolean isComplete() {
        return inSync == assigned;
    }

    /** Without one, the brokers acknowledge nothing. */
    public boolean hasMajority() {
        return inSync > assigned / 2;
    }
}
