package tidemark.core.cluster;

/**
 * Kafka's replicas of one partition, in whichever of our topics is worst off.
 *
 * @param inSync those that every write now waits for
 * @param wanted one for each broker, whether it is up or not, and three at most
 */
public record ReplicaCounts(int assigned, int inSync, int wanted) {

    public boolean isComplete() {
        return inSync >= assigned && assigned >= wanted;
    }

    /** Without one, the brokers acknowledge nothing. */
    public boolean hasMajority() {
        return inSync > assigned / 2;
    }
}
