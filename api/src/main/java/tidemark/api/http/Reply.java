package tidemark.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import tidemark.core.backup.BackupManifest;
import tidemark.core.error.Failure;
import tidemark.core.json.Json;

/**
 * A handler's reply. The body is serialized when the reply is created, so it may be read from resources that the
 * handler then closes.
 */
public record Reply(int status, Kind kind, byte[] body) {

    public enum Kind {
        JSON("application/json"),
        TEXT("text/plain; charset=UTF-8"),
        BACKUP(BackupManifest.MEDIA_TYPE),
        PROMETHEUS("text/plain; version=0.0.4; charset=utf-8"),
        HTML("text/html; charset=UTF-8", BrowserSecurityHeaders.HEADERS),
        CSS("text/css; charset=UTF-8", BrowserSecurityHeaders.HEADERS),
        JAVASCRIPT("text/javascript; charset=UTF-8", BrowserSecurityHeaders.HEADERS),
        SVG("image/svg+xml", BrowserSecurityHeaders.HEADERS);

        private final String contentType;
        private final ImmutableMap<String, String> headers;

        Kind(String contentType) {
            this(contentType, ImmutableMap.of());
        }

        Kind(String contentType, ImmutableMap<String, String> headers) {
            this.contentType = contentType;
            this.headers = headers;
        }

        ImmutableMap<String, String> headers() {
            return headers;
        }

        public String contentType() {
            return contentType;
        }
    }

    public static Reply ok(JsonNode tree) {
        return json(200, tree);
    }

    public static Reply ok(Json.Writable value) {
        return json(200, value);
    }

    public static Reply json(int status, JsonNode tree) {
        return new Reply(status, Kind.JSON, Json.bytes(tree));
    }

    public static Reply json(int status, Json.Writable value) {
        return new Reply(status, Kind.JSON, Json.write(value));
    }

    public static Reply text(String text) {
        return new Reply(200, Kind.TEXT, text.getBytes(UTF_8));
    }

    public static Reply acknowledged() {
        return ok(Json.object().put("acknowledged", true));
    }

    /** The answer to a {@code HEAD} request. */
    public static Reply exists(boolean found) {
        return new Reply(found ? 200 : 404, Kind.JSON, new byte[0]);
    }

    public static Reply error(Failure failure) {
        return json(failure.status(), ErrorBodies.body(failure));
    }
}
