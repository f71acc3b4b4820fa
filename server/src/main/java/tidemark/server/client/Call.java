package tidemark.server.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import tidemark.api.http.Reply;
import tidemark.core.json.Json;

/** A request that does no harm when it is sent twice. */
public record Call(String method, String path, Reply.Kind kind, byte[] body) {
    public static Call of(String method, String path) {
        return new Call(method, path, Reply.Kind.JSON, new byte[0]);
    }

    public static Call of(String method, String path, JsonNode body) {
        return new Call(method, path, Reply.Kind.JSON, Json.bytes(body));
    }

    public static String pathOf(String index) {
        return "/" + URLEncoder.encode(index, UTF_8).replace("+", "%20");
    }
}
