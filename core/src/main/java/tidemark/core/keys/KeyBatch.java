package tidemark.core.keys;

import java.util.List;

/**
 * One client's Redis commands. They run in order without interleaving, and only if no watched key has changed.
 *
 * @param atomic true for an EXEC; false for a pipeline, which may be cut short after any command
 */
public record KeyBatch(List<KeyWatch> watches, List<KeyCommand> commands, boolean atomic) {
    /** All keys live on this partition of the log. */
    public static final int PARTITION = 0;

    /** Returns whether the batch may read or change keys that it does not name, as KEYS and FLUSHDB do. */
    public boolean touchesAllKeys() {
        return commands.stream().anyMatch(command -> command.verb().keys() == KeyVerb.Keys.ALL);
    }

    public boolean onlyReads() {
        return commands.stream().allMatch(command -> command.verb().access() == KeyVerb.Access.READ);
    }

    /** Returns an upper estimate of the encoded size in bytes. */
    public long weight() {
        return 16
                + watches.stream()
                        .mapToLong(watch -> 16L + watch.key().bytes().length)
                        .sum()
                + commands.stream().mapToLong(KeyCommand::weight).sum();
    }
}
