package tidemark.api.redis;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.KeyBatch;
import tidemark.core.keys.KeyCommand;
import tidemark.core.keys.KeyLimits;
import tidemark.core.keys.KeyName;
import tidemark.core.keys.KeyWatch;
import tidemark.core.keys.Reply;

/** What a connection has gathered for its next EXEC: first watches, and from MULTI on, commands. */
final class Multi {
    private final Map<KeyName, KeyWatch> watches = new LinkedHashMap<>();
    private final List<Queued> queue = new ArrayList<>();
    private long weight;
    private int database;
    private boolean open;
    private boolean refused;
    private int unconfirmedWatches;

    void open(int selected) {
        open = true;
        database = selected;
    }

    boolean isOpen() {
        return open;
    }

    /** The database of the next queued command, which a queued SELECT changes. */
    int database() {
        return database;
    }

    void select(int selected) {
        database = selected;
    }

    /** Until it is confirmed, a WATCH counts as tripped: a client that pipelines may not have seen it fail. */
    void beginWatch(List<KeyName> keys) {
        unconfirmedWatches++;
        keys.stream().filter(key -> !watches.containsKey(key)).forEach(key -> charge(List.of(key.bytes())));
    }

    /** A key that is watched again keeps its earlier position. */
    void confirmWatch(List<KeyName> keys, long position) {
        keys.forEach(key -> watches.putIfAbsent(key, new KeyWatch(key, position)));
        unconfirmedWatches--;
    }

    boolean hasFailedWatch() {
        return unconfirmedWatches > 0;
    }

    void add(Queued command, List<byte[]> words) {
        if (refused) {
            return;
        }
        if (queue.size() == KeyLimits.MAX_QUEUED) {
            throw CommandException.error("a transaction may not have more than " + KeyLimits.MAX_QUEUED + " commands");
        }
        charge(words);
        queue.add(command);
    }

    /** A command could not be queued, so EXEC will run none. */
    void refuse() {
        refused = open;
        queue.clear();
    }

    boolean isRefused() {
        return refused;
    }

    boolean hasOnlyKeyCommands() {
        return queue.stream().allMatch(Queued.OnKeys.class::isInstance);
    }

    KeyBatch batch() {
        List<KeyCommand> commands = new ArrayList<>();
        for (Queued queued : queue) {
            if (queued instanceof Queued.OnKeys(KeyCommand command)) {
                commands.add(command);
            }
        }
        return new KeyBatch(List.copyOf(watches.values()), commands, true);
    }

    /** The reply to EXEC, given those of its batch. */
    Reply finish(List<Reply> fromKeys) {
        Iterator<Reply> keyReplies = fromKeys.iterator();
        List<Reply> replies = new ArrayList<>();
        for (Queued queued : queue) {
            replies.add(
                    switch (queued) {
                        case Queued.OnKeys onKeys -> keyReplies.next();
                        case Queued.Local local -> local.run().get();
                    });
        }
        return Reply.array(replies);
    }

    private void charge(List<byte[]> words) {
        weight += 32
                + words.stream().mapToLong(word -> Integer.BYTES + word.length).sum();
        if (weight > KeyLimits.MAX_REQUEST_BYTES) {
            throw CommandException.error("a transaction, with its watched keys, may not be larger than 64 MiB");
        }
    }
}
