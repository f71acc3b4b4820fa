/**
 * The coordinator and the recovery of two-phase commit. The participants are in the topology module. Both classes take
 * responses and return the next requests, so a test can reorder, repeat and drop messages. They use no clock and no
 * randomness.
 */
@NullMarked
package tidemark.core.transaction;

import org.jspecify.annotations.NullMarked;
