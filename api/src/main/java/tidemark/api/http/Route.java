package tidemark.api.http;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * One HTTP API: its paths, what it accepts, and its handler. Anything it does not declare is refused before the handler
 * runs. Every route accepts {@code pretty}, {@code human}, {@code error_trace}, {@code filter_path} and {@code
 * format=json}; one that declares {@code format} validates the value itself.
 *
 * <pre>{@code
 * Route.on(GET, POST).at("/_count", "/{index}/_count").params("q", "routing").optionalBody().to(this::count)
 * }</pre>
 *
 * @param paths the path patterns; where a literal segment and a {@code {parameter}} both match, the literal wins
 * @param isBrief whether a request with a small body computes for only microseconds, however long it may wait
 */
public record Route(
        ImmutableSet<HttpMethod> methods,
        ImmutableList<String> paths,
        ImmutableSet<String> params,
        Body body,
        Audience audience,
        Predicate<Params> isBrief,
        Handler handler) {

    public enum Body {
        NONE,
        OPTIONAL,
        REQUIRED
    }

    public enum Audience {
        CLIENTS,
        /** The route needs no credentials, so it must show nothing of the node or its data. */
        ANYONE
    }

    /** Answers a request on its own thread, and may block. It reports an error by throwing a {@code TidemarkException}. */
    @FunctionalInterface
    public interface Handler {
        Reply handle(Request request);
    }

    public Route handledBy(Handler other) {
        return new Route(methods, paths, params, body, audience, isBrief, other);
    }

    public static Builder on(HttpMethod... methods) {
        return new Builder(ImmutableSet.copyOf(methods));
    }

    /** Gathers a route's declarations. */
    public static final class Builder {
        private final ImmutableSet<HttpMethod> methods;
        private final ImmutableList.Builder<String> paths = ImmutableList.builder();
        private final ImmutableSet.Builder<String> params = ImmutableSet.builder();
        private Body body = Body.NONE;
        private Audience audience = Audience.CLIENTS;
        private Predicate<Params> isBrief = given -> false;

        private Builder(ImmutableSet<HttpMethod> methods) {
            this.methods = methods;
        }

        public Builder at(String... morePaths) {
            paths.add(morePaths);
            return this;
        }

        public Builder params(String... names) {
            return params(List.of(names));
        }

        public Builder params(Collection<String> names) {
            params.addAll(names);
            return this;
        }

        public Builder optionalBody() {
            body = Body.OPTIONAL;
            return this;
        }

        public Builder requiredBody() {
            body = Body.REQUIRED;
            return this;
        }

        public Builder forAnyone() {
            audience = Audience.ANYONE;
            return this;
        }

        public Builder briefWithout(Collection<String> costlyParams) {
            isBrief = given -> !given.hasAny(costlyParams);
            return this;
        }

        public Route to(Handler handler) {
            return new Route(methods, paths.build(), params.build(), body, audience, isBrief, handler);
        }
    }
}
