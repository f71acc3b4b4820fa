package tidemark.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import tidemark.core.json.Json;

/** The reply to a request, classified by whether the request was applied. */
record ClassifiedReply(Kind kind, int status, String text) {
    enum Kind {
        /** The request was answered with 200, 201, 404 or 409. */
        ANSWERED,
        /** The request was certainly not applied: 429, 503, or no connection. */
        REFUSED,
        /** The request may have been applied, or may be applied later. */
        UNKNOWN
    }

    boolean isAnswered() {
        return kind == Kind.ANSWERED;
    }

    boolean isSuccess() {
        return status == 200 || status == 201;
    }

    /** For a search or a refresh, which may succeed on only some shards. */
    boolean isSuccessOnEveryShard() {
        return isSuccess() && at("/_shards/failed").asInt() == 0;
    }

    List<JsonNode> hits() {
        return at("").requiredAt("/hits/hits").valueStream().toList();
    }

    JsonNode at(String pointer) {
        return Json.parse(text).at(pointer);
    }
}
