package tidemark.api.http;

import com.google.common.collect.ImmutableMap;

/** What a browser may do with a page of ours: load our own files and call this node, but never make markup of text. */
final class BrowserSecurityHeaders {
    static final ImmutableMap<String, String> HEADERS = ImmutableMap.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'",
            "X-Content-Type-Options",
            "nosniff",
            // Files kept from before an upgrade would not fit the new ones.
            "Cache-Control",
            "no-cache");

    private BrowserSecurityHeaders() {}
}
