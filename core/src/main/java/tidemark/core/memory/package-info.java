/** Divides a node's heap among its uses, and refuses the work that would not fit. */
@NullMarked
package tidemark.core.memory;

import org.jspecify.annotations.NullMarked;
