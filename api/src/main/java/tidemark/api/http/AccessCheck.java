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
 * Decides from a request's headers alone whether it may go on. Clients and nodes cannot use each other's routes.
 *
 * @param isNode judges the {@code Authorization} header, which is empty if there is none
 */
public record AccessCheck(Credentials credentials, Predicate<String> isNode) {
    static final int UNAUTHORIZED = 401;

    /** A stranger learns of no route but those that are open to anyone. */
    Pass admit(Optional<String> authorization, String path, BooleanSupplier isOpen) {
        String given = authorization.orElse("");
        Pass pass = new Pass(!credentials.areRequired() || credentials.acceptsHeader(given), isNode.test(given));
        if (!pass.asClient() && !pass.asNode() && !isOpen.getAsBoolean()) {
            throw unauthorized(
                    (authorization.isEmpty() ? "missing authentication credentials" : "unable to authenticate")
                            + " for REST request [" + path + "]");
        }
        return pass;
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

    /** What a caller has been admitted as. On a node that asks for nothing, it is both. */
    record Pass(boolean asClient, boolean asNode) {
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
