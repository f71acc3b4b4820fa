/**
 * Starts and stops a node, and runs its checks and background tasks. Begin with {@code NodeStarter}, which connects all
 * the parts. Several nodes can share a JVM.
 */
@NullMarked
package tidemark.server.node;

import org.jspecify.annotations.NullMarked;
