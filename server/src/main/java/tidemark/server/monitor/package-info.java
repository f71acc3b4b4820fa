/**
 * Tells an operator what a node is doing, with metrics for Prometheus and a log of slow requests.
 *
 * <p>This is the only package that may use the Prometheus library, and it does so only during a scrape.
 */
@NullMarked
package tidemark.server.monitor;

import org.jspecify.annotations.NullMarked;
