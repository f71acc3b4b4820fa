package tidemark.api.http;

import com.google.common.net.InetAddresses;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetAddress;
import java.util.Locale;
import tidemark.api.access.Endpoint;
import tidemark.core.error.ErrorType;

/**
 * Keeps web pages from using a node through the browser of someone who can reach it. A page either calls across
 * origins, which shows in {@code Origin}, or points its own name at loopback, which shows in {@code Host}. Beyond
 * loopback any name is allowed: there the page would need credentials, which a browser keeps apart by name.
 */
final class BrowserGuard {
    private final boolean onLoopback;
    private final String advertisedHost;

    BrowserGuard(Endpoint endpoint) {
        this.onLoopback = endpoint.address().isLoopbackAddress();
        this.advertisedHost = endpoint.advertisedHost();
    }

    void check(HttpServletRequest http) {
        String host = http.getServerName();
        if (onLoopback && !isLoopback(host) && !host.equalsIgnoreCase(advertisedHost)) {
            throw ErrorType.SECURITY.exception("Host [" + host
                    + "] is refused: this node listens on loopback, so call it as localhost or 127.0.0.1");
        }
        String origin = http.getHeader("Origin");
        if (origin != null && !origin.equalsIgnoreCase(http.getScheme() + "://" + http.getHeader("Host"))) {
            throw ErrorType.SECURITY.exception(
                    "Origin [" + origin + "] is refused: requests from other sites' pages are not allowed");
        }
    }

    /** Judges the spelling alone: what a name resolves to is up to whoever owns the name. */
    private static boolean isLoopback(String host) {
        if (host.equals("127.0.0.1")) {
            return true;
        }
        String name = host.toLowerCase(Locale.ROOT);
        if (name.equals("localhost") || name.endsWith(".localhost")) {
            return true;
        }
        if (!InetAddresses.isUriInetAddress(name)) {
            return false;
        }
        InetAddress address = InetAddresses.forUriString(name);
        return address.isLoopbackAddress() || address.isAnyLocalAddress();
    }
}
