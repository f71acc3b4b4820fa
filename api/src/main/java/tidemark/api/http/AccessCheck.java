package tidemark.api.http;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import tidemark.core.access.Credentials;
import tidemark.core.error.ErrorType;
import tidemark.core.error.TidemarkException;

/** Authenticates a request from its headers alone. */
public record AccessCheck(Credentials credentials) {
    static final int UNAUTHORIZED = 401;

    /**
     * Authenticates the caller. Without valid credentials, every path but the open ones gets 401, whether or not it
     * exists.
     *
     * @return whether the caller counts as a client. Everyone does if the node requires no credentials
     */
    boolean admit(Optional<String> authorization, String path, BooleanSupplier isOpen) {
        String given = authorization.orElse("");
        boolean isClient = !credentials.areRequired() || credentials.acceptsHeader(given);
        if (!isClient && !isOpen.getAsBoolean()) {
            throw unauthorized(
                    (authorization.isEmpty() ? "missing authentication credentials" : "unable to authenticate")
                            + " for REST request [" + path + "]");
        }
        return isClient;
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
}
