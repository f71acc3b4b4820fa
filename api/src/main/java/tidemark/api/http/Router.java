package tidemark.api.http;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;

/**
 * Finds a request's route in a tree of path segments. Javalin's own router tries every route in turn, takes the first
 * that fits rather than the most literal, and decodes ids its own way.
 */
final class Router {
    private static final Splitter SLASHES = Splitter.on('/');

    private final Node root = new Node();

    Router(List<Route> routes) {
        for (Route route : routes) {
            route.paths().forEach(path -> add(route, path));
        }
    }

    record Match(HttpMethod method, Route route, String pattern, Map<String, String> pathParams) {}

    /** Finds the route. The path must not be decoded yet, so that an encoded slash stays inside its segment. */
    Match match(String methodName, String path) {
        List<String> segments = segments(path);
        Node node = root.find(segments, 0);
        if (node == null) {
            throw ErrorType.RESOURCE_NOT_FOUND.exception(
                    "no handler found for uri [" + path + "] and method [" + methodName + "]");
        }
        for (Map.Entry<HttpMethod, Target> target : node.targets.entrySet()) {
            if (target.getKey().name().equals(methodName)) {
                return new Match(
                        target.getKey(),
                        target.getValue().route(),
                        target.getValue().pattern(),
                        target.getValue().bind(segments));
            }
        }
        throw ErrorType.ILLEGAL_ARGUMENT
                .failure("Incorrect HTTP method for uri [" + path + "] and method [" + methodName + "], allowed: "
                        + node.targets.keySet())
                .withStatus(405)
                .exception();
    }

    Set<HttpMethod> methodsAt(String path) {
        Node node = root.find(segments(path), 0);
        return node == null ? Set.of() : node.targets.keySet();
    }

    private void add(Route route, String path) {
        Node node = root;
        Map<String, Integer> positions = new HashMap<>();
        List<String> segments = segments(path);
        for (int i = 0; i < segments.size(); i++) {
            String segment = segments.get(i);
            if (segment.startsWith("{")) {
                positions.put(segment.substring(1, segment.length() - 1), i);
                node = node.parameter();
            } else {
                node = node.literals.computeIfAbsent(segment, unused -> new Node());
            }
        }
        for (HttpMethod method : route.methods()) {
            Target earlier = node.targets.put(method, new Target(route, path, positions));
            checkArgument(earlier == null, "two routes for %s %s", method, path);
        }
    }

    /**
     * Splits and decodes a path. Slashes at either end are ignored. An empty segment in between is kept, and matches no
     * route.
     */
    private static List<String> segments(String path) {
        List<String> segments = new ArrayList<>(4);
        for (String segment : SLASHES.split(path)) {
            if (!segment.isEmpty() || !segments.isEmpty()) {
                // A plus sign stands for a space only in a query.
                segments.add(segment.indexOf('%') < 0 ? segment : Params.decode(segment.replace("+", "%2B")));
            }
        }
        while (!segments.isEmpty() && segments.getLast().isEmpty()) {
            segments.removeLast();
        }
        return segments;
    }

    private record Target(Route route, String pattern, Map<String, Integer> positions) {
        Map<String, String> bind(List<String> segments) {
            Map<String, String> values = HashMap.newHashMap(positions.size());
            positions.forEach((name, position) -> values.put(name, segments.get(position)));
            return values;
        }
    }

    private static final class Node {
        private final Map<String, Node> literals = new HashMap<>();
        private final Map<HttpMethod, Target> targets = new EnumMap<>(HttpMethod.class);
        private @Nullable Node parameter;

        Node parameter() {
            if (parameter == null) {
                parameter = new Node();
            }
            return parameter;
        }

        @Nullable
        Node find(List<String> segments, int position) {
            if (position == segments.size()) {
                return targets.isEmpty() ? null : this;
            }
            String segment = segments.get(position);
            Node literal = literals.get(segment);
            Node found = literal == null ? null : literal.find(segments, position + 1);
            return found != null || parameter == null || segment.isEmpty()
                    ? found
                    : parameter.find(segments, position + 1);
        }
    }
}
