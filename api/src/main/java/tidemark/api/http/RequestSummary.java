package tidemark.api.http;

import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes an answered request, for metrics and the slow log. Only the request's thread may use it, and must not keep
 * it.
 */
public final class RequestSummary {
    private static final byte[] UNREAD = new byte[0];
    private static final Pattern VALUE = Pattern.compile("=[^&]*");

    private final HttpServletRequest http;
    private final long start = System.nanoTime();
    private RouteTable.@Nullable Match match;
    private byte[] body = UNREAD;
    private int status;
    private long nanos;

    RequestSummary(HttpServletRequest http) {
        this.http = http;
    }

    void matched(RouteTable.Match found) {
        match = found;
    }

    void read(byte[] bytes) {
        body = bytes;
    }

    void report(int replyStatus, Consumer<RequestSummary> observer) {
        status = replyStatus;
        nanos = System.nanoTime() - start;
        observer.accept(this);
        // The body can now be garbage collected while the reply is sent.
        body = UNREAD;
    }

    /** Returns the route, or empty if the request was refused before one was found. */
    public Optional<Route> route() {
        return match == null ? Optional.empty() : Optional.of(match.route());
    }

    /** Returns the HTTP method. Unless there is a {@link #route}, it may be any text that the client sent. */
    public String method() {
        return http.getMethod();
    }

    /** Returns the route's path with only the index filled in, and the parameter names. It has no ids and no values. */
    public String targetWithoutValues() {
        if (match == null) {
            return "";
        }
        String path = match.pattern().replace("{index}", match.pathParams().getOrDefault("index", ""));
        String query = http.getQueryString();
        return query == null ? path : path + "?" + VALUE.matcher(query).replaceAll("");
    }

    public String client() {
        return http.getRemoteAddr();
    }

    public byte[] body() {
        return body;
    }

    public int status() {
        return status;
    }

    /** Returns the time from the end of the request's headers until the reply was ready to send. */
    public Duration took() {
        return Duration.ofNanos(nanos);
    }
}
