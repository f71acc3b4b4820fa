/** The connections between nodes: calls multiplexed over WebSockets on the HTTP port. */
@NullMarked
package tidemark.api.node;

import org.jspecify.annotations.NullMarked;
