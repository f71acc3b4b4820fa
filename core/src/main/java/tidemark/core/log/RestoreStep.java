package tidemark.core.log;

/** What a restore asks of a partition, in this order. No step goes to any partition before all have had the one before. */
public sealed interface RestoreStep {
    /** For the catalog's partition alone: refuses unless the cluster never held data, and closes it to clients. */
    record Claim() implements RestoreStep {}

    /** Stops sweeping and the recovery of transactions, which would misread a partial state. */
    record Open() implements RestoreStep {}

    /** Stores the entries of an encoded page, unless the partition has been sealed. */
    record Load(byte[] page) implements RestoreStep {}

    /** Every partition has all its entries. The term rises to this one. */
    record Seal(long term) implements RestoreStep {}

    /** Lets sweeping and recovery go on. */
    record Resume() implements RestoreStep {}

    /** Answered with "busy" until the transactions that the backup caught under way have ended. */
    record End() implements RestoreStep {}
}
