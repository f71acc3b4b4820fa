package tidemark.api.operation;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/** The named options of one operation, whether they come from a URL, a bulk's action line or a body. */
@FunctionalInterface
public interface OperationOptions {

    Optional<JsonCursor> optional(String name);

    /** Returns the routing, or null. An empty value counts as none, as in Elasticsearch. */
    default @Nullable String routing() {
        return optional("routing")
                .map(JsonCursor::string)
                .filter(value -> !value.isEmpty())
                .orElse(null);
    }

    /** Reads a flag. A name without a value, which a URL may have, counts as true. */
    default boolean isSet(String flag) {
        return optional(flag)
                .map(value -> value.string().isEmpty() || value.bool())
                .orElse(false);
    }

    default OperationOptions orElse(OperationOptions fallback) {
        return name -> optional(name).or(() -> fallback.optional(name));
    }
}
