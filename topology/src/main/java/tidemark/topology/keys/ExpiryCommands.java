package tidemark.topology.keys;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tidemark.core.keys.CommandException;
import tidemark.core.keys.Reply;
import tidemark.core.keys.Words;
import tidemark.topology.keys.stored.KeyState;

/** The EXPIRE and TTL families. */
final class ExpiryCommands {
    private ExpiryCommands() {}

    static Reply expire(Call call, Deadline deadline) {
        Set<String> conditions = conditions(call);
        long expiry = deadline.expiry(call, 1);
        KeyState found = call.database().find(call.key());
        boolean applies = found.exists() && conditions.stream().allMatch(condition -> holds(condition, found, expiry));
        if (applies) {
            call.database().expireAt(call.key(), found, expiry);
        }
        return Reply.of(applies);
    }

    static Reply tell(Call call, Deadline deadline) {
        KeyState found = call.database().find(call.key());
        if (!found.exists()) {
            return Reply.of(-2);
        }
        return Reply.of(found.expires() ? deadline.amount(call, found.expiry()) : -1);
    }

    static Reply persist(Call call) {
        KeyState found = call.database().find(call.key());
        boolean applies = found.exists() && found.expires();
        if (applies) {
            call.database().persist(call.key(), found);
        }
        return Reply.of(applies);
    }

    private static Set<String> conditions(Call call) {
        Set<String> conditions = new HashSet<>();
        for (byte[] word : call.from(2)) {
            if (!List.of("NX", "XX", "GT", "LT").contains(Words.keyword(word))) {
                throw CommandException.error("Unsupported option " + Words.shown(word));
            }
            conditions.add(Words.keyword(word));
        }
        if (conditions.contains("NX") && conditions.size() > 1) {
            throw CommandException.error("NX and XX, GT or LT options at the same time are not compatible");
        }
        if (conditions.contains("GT") && conditions.contains("LT")) {
            throw CommandException.error("GT and LT options at the same time are not compatible");
        }
        return conditions;
    }

    /** A key with no expiry counts as expiring later than any time. */
    private static boolean holds(String condition, KeyState found, long expiry) {
        return switch (condition) {
            case "NX" -> !found.expires();
            case "XX" -> found.expires();
            case "GT" -> found.expires() && expiry > found.expiry();
            default -> !found.expires() || expiry < found.expiry();
        };
    }
}
