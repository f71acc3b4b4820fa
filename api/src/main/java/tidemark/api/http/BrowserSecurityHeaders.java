package tidemark.api.http;

import com.google.common.collect.ImmutableMap;

/**
 * The headers sent with the console's files. They let a page load only this node's files, call only this node, and
 * never turn text into markup.
 */
final class BrowserSecurityHeaders {
    static final ImmutableMap<String, String> HEADERS = ImmutableMap.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
                    + " require-trusted-types-for 'script'; trusted-types 'none'",
            "X-Content-Type-Options",
            "nosniff",
            // Files cached before an upgrade would not work with the new ones.
            "Cache-Control",
            "no-cache");

    private BrowserSecurityHeaders() {}
}
