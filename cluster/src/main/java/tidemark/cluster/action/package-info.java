/**
 * The protocol between nodes: every action with its id, its request and its response, and the code that connects each to
 * the service that answers it.
 */
@NullMarked
package tidemark.cluster.action;

import org.jspecify.annotations.NullMarked;
