package tidemark.api.redis;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import tidemark.core.keys.Reply;
import tidemark.core.keys.Verb;

/** A row of the command table. The name of a subcommand is like {@code client|id}; the arity is as a {@link Verb}'s. */
record Signature(String name, int arity, Handling handling) {
    sealed interface Handling {}

    record OnKeys(Verb verb) implements Handling {}

    record Local(Function<LocalCall, Reply> run) implements Handling {}

    /** A name that means nothing without a subcommand. */
    record Family() implements Handling {}

    /** Commands that steer the connection and its transaction. */
    enum Control implements Handling {
        MULTI,
        EXEC,
        DISCARD,
        WATCH,
        UNWATCH,
        QUIT,
        RESET
    }

    boolean takes(int words) {
        return arity < 0 ? words >= -arity : words == arity;
    }

    List<byte[]> argumentsAmong(List<byte[]> words) {
        return words.subList(name.contains("|") ? 2 : 1, words.size());
    }

    Optional<Verb> verb() {
        if (handling == Control.WATCH) {
            return Optional.of(Verb.WATCH);
        }
        return handling instanceof OnKeys(Verb verb) ? Optional.of(verb) : Optional.empty();
    }
}
