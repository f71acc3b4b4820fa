/** The vocabulary of Redis keys: commands, the batches they travel in, and their replies. No I/O and no state. */
@NullMarked
package tidemark.core.keys;

import org.jspecify.annotations.NullMarked;
