package tidemark.search.request;

import java.time.Duration;
import java.util.Optional;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Units;

/**
 * The {@code pit} of a search, which identifies the snapshots to read instead of the live indices.
 *
 * @param keepAlive how long to keep them from now; empty to leave that unchanged
 */
public record PointInTime(String id, Optional<Duration> keepAlive) {

    static PointInTime parse(JsonCursor pit) {
        pit.allowing("id", "keep_alive");
        return new PointInTime(
                pit.required("id").string(),
                pit.optional("keep_alive").map(time -> Units.duration("keep_alive", time.string())));
    }
}
