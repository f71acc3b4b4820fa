package tidemark.server.faults;

import com.fasterxml.jackson.databind.JsonNode;
import tidemark.core.json.Json;

/** What came of a request, sorted by what it promises. */
record ClassifiedReply(Kind kind, int status, String text) {
    enum Kind {
        /** A verdict or a reading: 200, 201, 404 or 409. */
        ANSWERED,
        /** Certainly not applied: 429, 503, or no connection. */
        REFUSED,
        /** May be applied, now or later. */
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

    JsonNode at(String pointer) {
        return Json.parse(text).at(pointer);
    }
}
