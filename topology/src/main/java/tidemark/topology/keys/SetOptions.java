package tidemark.topology.keys;

import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import tidemark.core.keys.RedisException;
import tidemark.topology.keys.stored.KeyState;

/**
 * The options of SET or GETEX. An option may be repeated, but not combined with one that contradicts it.
 *
 * @param condition NX, XX or empty
 * @param lifetime the name of an {@link ExpiryOption}, KEEPTTL, PERSIST or empty
 * @param amountAt the index of the argument that holds the expiry's amount, or 0 if there is none
 */
record SetOptions(String condition, boolean get, String lifetime, int amountAt) {
    static final SetOptions GET = new SetOptions("", true, "", 0);

    private static final List<String> EXPIRY_OPTIONS =
            Stream.of(ExpiryOption.values()).map(ExpiryOption::name).toList();

    static SetOptions ofSet(KeyCommandCall call) {
        return parse(call, 2, List.of("NX", "XX", "GET", "KEEPTTL"));
    }

    static SetOptions ofGetEx(KeyCommandCall call) {
        return parse(call, 1, List.of("PERSIST"));
    }

    OptionalLong expiry(KeyCommandCall call) {
        return amountAt == 0
                ? OptionalLong.empty()
                : OptionalLong.of(ExpiryOption.valueOf(lifetime).positiveExpiry(call, amountAt));
    }

    boolean allows(KeyState found) {
        return !condition.equals(found.exists() ? "NX" : "XX");
    }

    private static SetOptions parse(KeyCommandCall call, int first, List<String> flags) {
        String condition = "";
        boolean get = false;
        String lifetime = "";
        int amountAt = 0;
        for (int at = first; at < call.count(); at++) {
            String option = call.keyword(at);
            if (EXPIRY_OPTIONS.contains(option) && at + 1 < call.count()) {
                amountAt = ++at;
            } else if (!flags.contains(option)) {
                throw RedisException.syntax();
            }
            switch (option) {
                case "GET" -> get = true;
                case "NX", "XX" -> condition = requireNoConflict(condition, option);
                default -> lifetime = requireNoConflict(lifetime, option);
            }
        }
        return new SetOptions(condition, get, lifetime, amountAt);
    }

    private static String requireNoConflict(String earlier, String option) {
        if (!earlier.isEmpty() && !earlier.equals(option)) {
            throw RedisException.syntax();
        }
        return option;
    }
}
