/** Wires the parts of a node together, and runs the embedded broker. Several nodes can share a JVM. */
@NullMarked
package tidemark.server.node;

import org.jspecify.annotations.NullMarked;
