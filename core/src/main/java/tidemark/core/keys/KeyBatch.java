package tidemark.core.keys;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * One client's commands, run in order with nothing in between, and only if every watch holds.
 *
 * @param atomic true for an EXEC; false for a pipeline, which may be cut short after any command
 */
public record KeyBatch(List<KeyWatch> watches, List<KeyCommand> commands, boolean atomic) {
    /** All keys live on this partition of the log. */
    public static final int PARTITION = 0;

    /** Every key that it watches or names, once each. */
    public Set<KeyName> keys() {
        Set<KeyName> keys = new LinkedHashSet<>();
        watches.forEach(watch -> keys.add(watch.key()));
        commands.forEach(command -> keys.addAll(command.keys()));
        return keys;
    }

    /** Whether it may also read or change keys that it does not name, as KEYS and FLUSHDB do. */
    public boolean touchesAllKeys() {
        return commands.stream().anyMatch(command -> command.verb().keys() == Verb.Keys.ALL);
    }

    public boolean onlyReads() {
        return commands.stream().allMatch(command -> command.verb().access() == Verb.Access.READ);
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
