package tidemark.api.http;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import tidemark.core.access.Credentials;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/**
 * Authenticates a request from its headers alone. Clients and nodes cannot use each other's routes.
 *
 * @param isNode says whether an {@code Authorization} header comes from a node; a missing header is given as ""
 */
public record AccessCheck(Credentials credentials, Predicate<String> isNode) {
    static final int UNAUTHORIZED = 401;

    /**
     * Authenticates the caller. Without valid credentials, every path but the open ones gets 401, whether or not it
     * exists.
     */
    Caller admit(Optional<String> authorization, String path, BooleanSupplier isOpen) {
        String given = authorization.orElse("");
        Caller caller = new Caller(!credentials.areRequired() || credentials.acceptsHeader(given), isNode.test(given));
        if (!caller.asClient() && !caller.asNode() && !isOpen.getAsBoolean()) {
            throw unauthorized(
                    (authorization.isEmpty() ? "missing authentication credentials" : "unable to authenticate")
                            + " for REST request [" + path + "]");
        }
        return caller;
    }

    List<String> challenges() {
        return credentials.challenges();
    }

    private TidemarkException unauthorized(String reason) {
        return ErrorType.SECURITY
                .failure(reason)
                .withStatus(UNAUTHORIZED)
                .with("header", Map.of("WWW-Authenticate", challenges()))
                .exception();
    }

    /** Whether the caller counts as a client, as a node, or as both. It is both if the node requires no credentials. */
    record Caller(boolean asClient, boolean asNode) {
        void check(Route route) {
            if (route.audience() == Route.Audience.NODES && !asNode) {
                throw ErrorType.SECURITY.exception("this route is for nodes that share the cluster secret");
            }
            if (route.audience() == Route.Audience.CLIENTS && !asClient) {
                throw ErrorType.SECURITY.exception("this route needs a client's credentials");
            }
        }
    }
}
