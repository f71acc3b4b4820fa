package tidemark.topology.repair;

/** One of a partition's changelogs has lost its tail. This stops the stream thread, and starts a {@link ChangelogRepair}. */
public final class ShortChangelogException extends RuntimeException {
    private final int partition;
    private final long lastCommand;

    /** @param lastCommand a command whose effects both changelogs should have */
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
