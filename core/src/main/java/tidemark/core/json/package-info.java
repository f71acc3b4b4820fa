/** Reads and writes JSON: request trees with errors that name the place, and document sources that keep their digits. */
@NullMarked
package tidemark.core.json;

import org.jspecify.annotations.NullMarked;
