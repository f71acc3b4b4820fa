/**
 * The commands that a partition's log holds, their answers, the records of the changelog, and the versioned binary
 * formats of all three. See {@code docs/internals/formats.md}.
 */
@NullMarked
package tidemark.core.log;

import org.jspecify.annotations.NullMarked;
