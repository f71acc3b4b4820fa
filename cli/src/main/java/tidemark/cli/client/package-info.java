/** Holds what the client commands share: an HTTP client that retries, and output to the terminal. */
@NullMarked
package tidemark.cli.client;

import org.jspecify.annotations.NullMarked;
