package tidemark.api.idempotency;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import tidemark.api.http.HttpMethod;
import tidemark.api.http.Reply;
import tidemark.api.http.Request;
import tidemark.api.http.Route;
import tidemark.cluster.WriteServices;
import tidemark.core.access.Principal;
import tidemark.core.error.ErrorType;

/**
 * Wraps the routes that change data, so that a request with an {@code Idempotency-Key} header takes effect only once.
 */
public record IdempotencyFilter(WriteServices services) {
    public static final String HEADER = "Idempotency-Key";
    private static final int MAX_KEY_LENGTH = 255;

    /**
     * Wraps the routes. One that accepts GET or HEAD only reads, even when it is called with POST, and is left alone.
     */
    public List<Route> guard(List<Route> routes) {
        return routes.stream()
                .map(route -> route.methods().contains(HttpMethod.GET)
                                || route.methods().contains(HttpMethod.HEAD)
                        ? route
                        : route.handledBy(request -> handle(route, request)))
                .toList();
    }

    private Reply handle(Route route, Request request) {
        String key = request.header(HEADER).orElse(null);
        if (key == null) {
            return route.handler().handle(request);
        }
        if (key.isEmpty() || key.length() > MAX_KEY_LENGTH) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[" + HEADER + "] must have from 1 to " + MAX_KEY_LENGTH + " characters, but has " + key.length());
        }
        Hasher fingerprint = Hashing.sha256()
                .newHasher()
                .putInt(route.paths().toString().length())
                .putUnencodedChars(route.paths().toString());
        request.describeTo(fingerprint);
        // Each user and API key has keys of its own, so that none can get another's stored answer. No header holds a
        // line break.
        Principal principal = request.caller().principal();
        String owned =
                principal.equals(Principal.SUPERUSER) ? key : principal.kind() + "\n" + principal.name() + "\n" + key;
        IdempotencyClaim claim = new IdempotencyClaim(
                services.owners(),
                services.catalogs().partitions(),
                shorten(Hashing.sha256().hashString(owned, UTF_8)),
                shorten(fingerprint.hash()),
                RightsHashes.of(request.caller()));
        HandlerOutcome.Replied answer = new IdempotentRequest(services, claim, route.handler(), request).answer();
        return new PurgedSources(services.owners().history()).removeFrom(answer.reply(), answer.time());
    }

    private static UUID shorten(HashCode hash) {
        ByteBuffer bytes = ByteBuffer.wrap(hash.asBytes());
        return new UUID(bytes.getLong(), bytes.getLong());
    }
}
