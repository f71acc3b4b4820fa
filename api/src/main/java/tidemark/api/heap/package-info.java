/** Bounds the heap that a door's clients can take together. */
@NullMarked
package tidemark.api.heap;

import org.jspecify.annotations.NullMarked;
