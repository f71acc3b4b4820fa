/**
 * Tells an operator what a node is doing: metrics for Prometheus, and a log of slow requests.
 *
 * <p>The only package that may use the Prometheus library, and only during a scrape. It observes, and decides nothing.
 */
@NullMarked
package tidemark.server.monitor;

import org.jspecify.annotations.NullMarked;
