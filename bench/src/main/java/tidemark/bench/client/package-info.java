/** Talks to a server over HTTP. It neither retries nor follows redirects, so that a figure hides nothing. */
@NullMarked
package tidemark.bench.client;

import org.jspecify.annotations.NullMarked;
