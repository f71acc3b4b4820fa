package tidemark.api.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import tidemark.core.json.Json;

/**
 * The value of {@code _shards} in a reply. {@code failed} is always 0, because a failure on any shard fails the whole
 * request.
 */
public record ShardCounts(int total) implements Json.Writable {

    public ObjectNode toJson() {
        return Json.object().put("total", total).put("successful", total).put("failed", 0);
    }

    @Override
    public void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeNumberField("total", total);
        json.writeNumberField("successful", total);
        json.writeNumberField("failed", 0);
        json.writeEndObject();
    }
}
