package tidemark.api.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import tidemark.core.error.ErrorType;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;

/** A failure in the three shapes that Elasticsearch gives it. */
public final class ErrorBodies {
    private ErrorBodies() {}

    /** {@code {"error": ..., "status": ...}}: a whole reply, or one of a multi-search. */
    public static ObjectNode body(Failure failure) {
        ObjectNode body = Json.object();
        body.set("error", withRootCause(failure));
        return body.put("status", failure.status());
    }

    /** The value of {@code error} in a whole reply and in an item of a multi-get. */
    public static ObjectNode withRootCause(Failure failure) {
        ObjectNode error = Json.object();
        error.putArray("root_cause").add(withoutCause(rootOf(failure)));
        return error.setAll(plain(failure));
    }

    /** Type, reason, details and {@code caused_by}: the value of {@code error} in an item of a bulk. */
    public static ObjectNode plain(Failure failure) {
        ObjectNode error = withoutCause(failure);
        if (failure.cause() != null) {
            error.set("caused_by", plain(failure.cause()));
        }
        return error;
    }

    /** Only a failed search is a mere wrapper. Elsewhere the outer failure is the one that clients match on. */
    private static Failure rootOf(Failure failure) {
        return failure.is(ErrorType.SEARCH_PHASE_EXECUTION) && failure.cause() != null ? failure.cause() : failure;
    }

    private static ObjectNode withoutCause(Failure failure) {
        ObjectNode error = Json.object().put("type", failure.type()).put("reason", failure.reason());
        failure.details().forEach((name, value) -> error.set(name, Json.tree(value)));
        return error;
    }
}
