package tidemark.core.cluster;

/**
 * The number of Kafka replicas of one partition, in whichever of the cluster's topics is in the worst state.
 *
 * @param inSync the in-sync replicas, which every write waits for
 * @param wanted the target: one for each broker, whether it is up or not, and three at most
 */
public record ReplicaCounts(int assigned, int inSync, int wanted) {

    public boolean isComplete() {
        return inSync >= assigned && assigned >= wanted;
    }

    /** Returns whether a majority is in sync. Without a majority, the brokers acknowledge no write. */
    public boolean hasMajority() {
        return inSync > assigned / 2;
    }
}
