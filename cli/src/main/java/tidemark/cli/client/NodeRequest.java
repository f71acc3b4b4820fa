package tidemark.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import tidemark.core.json.Json;

/** An HTTP request to a node. It must be idempotent, because {@link NodeClient} retries it. */
public record NodeRequest(String method, String path, String contentType, byte[] body) {
    public static final String JSON = "application/json";

    public static NodeRequest of(String method, String path) {
        return new NodeRequest(method, path, JSON, new byte[0]);
    }

    public static NodeRequest of(String method, String path, JsonNode body) {
        return new NodeRequest(method, path, JSON, Json.bytes(body));
    }

    /** Returns a slash and the encoded name of an index or id of a document. */
    public static String pathOf(String name) {
        return "/" + URLEncoder.encode(name, UTF_8).replace("+", "%20");
    }
}
