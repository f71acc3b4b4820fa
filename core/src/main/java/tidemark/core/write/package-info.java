/** The data types of a write to one document: its action, its condition and its outcome. */
@NullMarked
package tidemark.core.write;

import org.jspecify.annotations.NullMarked;
