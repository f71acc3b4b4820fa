/** The sides of two-phase commit that are not partitions: the coordinator, and recovery. Each takes replies and gives the next messages, so a test can reorder, repeat and drop them. No clock and no randomness. */
@NullMarked
package tidemark.core.transaction;

import org.jspecify.annotations.NullMarked;
