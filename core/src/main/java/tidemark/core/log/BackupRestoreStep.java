package tidemark.core.log;

/** The steps of restoring a backup, in order. Every partition completes one step before any partition gets the next. */
public sealed interface BackupRestoreStep {
    /**
     * Closes the cluster to clients, or fails if it has ever held data. Only the catalog's partition gets this step.
     */
    record Claim() implements BackupRestoreStep {}

    /**
     * Pauses the removal of expired entries and the recovery of transactions, which would misread a partly loaded
     * state.
     */
    record Open() implements BackupRestoreStep {}

    /** Stores the entries of an encoded page, unless the partition has been sealed. */
    record Load(byte[] page) implements BackupRestoreStep {}

    /** Marks the load as complete, and raises the partition's term to this one. */
    record Seal(long term) implements BackupRestoreStep {}

    /** Resumes what {@link Open} paused. */
    record Resume() implements BackupRestoreStep {}

    /**
     * Ends the restore. The answer is {@link Answer.Busy} until the transactions that were in progress at the backup
     * have ended.
     */
    record End() implements BackupRestoreStep {}
}
