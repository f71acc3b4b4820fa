/** Talks to a server over HTTP and Kafka. It repeats no request and follows no redirect, so that a figure hides nothing. */
@NullMarked
package tidemark.bench.client;

import org.jspecify.annotations.NullMarked;
