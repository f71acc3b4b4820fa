package tidemark.topology.repair;

/**
 * Reports that one of a partition's changelogs has lost its last records. It stops the stream thread and starts a
 * {@link ChangelogRepair}.
 */
public final class ShortChangelogException extends RuntimeException {
    private final int partition;
    private final long lastCommand;

    /**
     * Creates the exception.
     *
     * @param lastCommand a command whose effects both changelogs should have
     */
    public ShortChangelogException(int partition, long lastCommand) {
        super("a changelog of partition " + partition + " lacks the effects of commands up to " + lastCommand);
        this.partition = partition;
        this.lastCommand = lastCommand;
    }

    public int partition() {
        return partition;
    }

    long lastCommand() {
        return lastCommand;
    }
}
