/**
 * The data types of Redis commands: the commands, the batches in which they are logged, and their replies. No I/O and
 * no state.
 */
@NullMarked
package tidemark.core.keys;

import org.jspecify.annotations.NullMarked;
