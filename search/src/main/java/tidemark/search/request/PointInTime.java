package tidemark.search.request;

import java.time.Duration;
import java.util.Optional;
import tidemark.core.json.JsonCursor;
import tidemark.core.json.Units;

/**
 * Names the snapshots that a search reads in place of the live indices.
 *
 * @param keepAlive for how long from now they are to be kept, if that is to change
 */
public record PointInTime(String id, Optional<Duration> keepAlive) {

    static PointInTime parse(JsonCursor pit) {
        pit.allowing("id", "keep_alive");
        return new PointInTime(
                pit.required("id").string(),
                pit.optional("keep_alive").map(time -> Units.duration("keep_alive", time.string())));
    }
}
