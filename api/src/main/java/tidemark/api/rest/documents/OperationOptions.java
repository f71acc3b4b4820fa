package tidemark.api.rest.documents;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.json.JsonCursor;

/** The named options of one operation, whether they stand in a URL, a bulk's action line or a body. */
@FunctionalInterface
interface OperationOptions {

    Optional<JsonCursor> optional(String name);

    /** An empty value means none, as in Elasticsearch. */
    default @Nullable String routing() {
        return optional("routing")
                .map(JsonCursor::string)
                .filter(value -> !value.isEmpty())
                .orElse(null);
    }

    /** A name without a value, as a URL may have it, is true. */
    default boolean isSet(String flag) {
        return optional(flag)
                .map(value -> value.string().isEmpty() || value.bool())
                .orElse(false);
    }

    default OperationOptions orElse(OperationOptions fallback) {
        return name -> optional(name).or(() -> fallback.optional(name));
    }
}
