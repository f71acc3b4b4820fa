/** The records of the commands topic and the changelog, and their versioned formats. See {@code docs/internals/formats.md}. */
@NullMarked
package tidemark.core.log;

import org.jspecify.annotations.NullMarked;
