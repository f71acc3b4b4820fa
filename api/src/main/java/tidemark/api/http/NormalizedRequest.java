package tidemark.api.http;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toUnmodifiableSet;

import com.google.common.base.Splitter;
import io.javalin.http.Header;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.TidemarkException;

/**
 * An unusual request as Javalin's router must see it. The router compares the raw path, so it would not recognize
 * {@code //_search} or {@code /%5Fsearch}. Only the router sees this form; everything else reads the {@link #original}.
 */
final class NormalizedRequest extends HttpServletRequestWrapper {
    /** This stands for every method that no route can have. */
    static final String OTHER_METHOD = "OPTIONS";

    /** This stands for an encoded segment that can only be the value of a path parameter. */
    private static final String OTHER_SEGMENT = "~";

    private static final Pattern LITERAL = Pattern.compile("[\\w.-]*");
    private static final Splitter SLASHES = Splitter.on('/');
    private static final Set<String> METHODS =
            Stream.of(HttpMethod.values()).map(Enum::name).collect(toUnmodifiableSet());

    private final String method;
    private final String path;

    private NormalizedRequest(HttpServletRequest http, String method, String path) {
        super(http);
        this.method = method;
        this.path = path;
    }

    /** Returns the request itself if the router can take it as it is. */
    static HttpServletRequest of(HttpServletRequest http) {
        String method = METHODS.contains(http.getMethod()) ? http.getMethod() : OTHER_METHOD;
        String path = MetricsPath.resolve(http);
        if (path.contains("%") || path.contains("//")) {
            path = segments(path).stream().map(NormalizedRequest::normalize).collect(joining("/", "/", ""));
        }
        return method.equals(http.getMethod())
                        && path.equals(http.getRequestURI())
                        && http.getHeader(Header.X_HTTP_METHOD_OVERRIDE) == null
                ? http
                : new NormalizedRequest(http, method, path);
    }

    /** Returns the request as it was sent, without this wrapper or Javalin's. */
    static HttpServletRequest original(HttpServletRequest http) {
        return http instanceof HttpServletRequestWrapper wrapper
                ? original((HttpServletRequest) wrapper.getRequest())
                : http;
    }

    /**
     * Splits a path that is not decoded yet, so that an encoded slash stays inside its segment. Slashes at either end
     * are ignored. An empty segment in between is kept, and matches no route.
     */
    static List<String> segments(String path) {
        List<String> segments = new ArrayList<>(4);
        for (String segment : SLASHES.split(path)) {
            if (!segment.isEmpty() || !segments.isEmpty()) {
                segments.add(segment);
            }
        }
        while (!segments.isEmpty() && segments.getLast().isEmpty()) {
            segments.removeLast();
        }
        return segments;
    }

    static String decode(String segment) {
        // A plus sign stands for a space only in a query.
        return segment.indexOf('%') < 0 ? segment : Params.decode(segment.replace("+", "%2B"));
    }

    @Override
    public String getMethod() {
        return method;
    }

    @Override
    public String getRequestURI() {
        return path;
    }

    /** Hides the header by which Javalin would route a request as one of another method. */
    @Override
    public @Nullable String getHeader(String name) {
        return Header.X_HTTP_METHOD_OVERRIDE.equalsIgnoreCase(name) ? null : super.getHeader(name);
    }

    private static String normalize(String segment) {
        try {
            String decoded = decode(segment);
            return LITERAL.matcher(decoded).matches() ? decoded : OTHER_SEGMENT;
        } catch (TidemarkException malformed) {
            // The request is refused for this later, once its sender has been authenticated.
            return OTHER_SEGMENT;
        }
    }
}
