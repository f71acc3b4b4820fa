/** Reads numbers and dates as people spell them, and finds the type that fits all of a field's values. No I/O. */
@NullMarked
package tidemark.cli.transfer.types;

import org.jspecify.annotations.NullMarked;
