package tidemark.core.keys;

import java.util.List;

/**
 * One client's commands, run in order with nothing in between, and only if every watch holds.
 *
 * @param atomic true for an EXEC; false for a pipeline, which may be cut short after any command
 */
public record KeyBatch(List<KeyWatch> watches, List<KeyCommand> commands, boolean atomic) {
    /** All keys live on this partition of the log. */
    public static final int PARTITION = 0;

    /** Whether it may also read or change keys that it does not name, as KEYS and FLUSHDB do. */
    public boolean touchesAllKeys() {
        return commands.stream().anyMatch(command -> command.verb().keys() == KeyVerb.Keys.ALL);
    }

    public boolean onlyReads() {
        return commands.stream().allMatch(command -> command.verb().access() == KeyVerb.Access.READ);
    }

    /** No less than the bytes it takes in the log. */
    public long weight() {
        return 16
                + watches.stream()
                        .mapToLong(watch -> 16L + watch.key().bytes().length)
                        .sum()
                + commands.stream().mapToLong(KeyCommand::weight).sum();
    }
}
