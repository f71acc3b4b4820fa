/** The tables of methods that a script may call. Each method charges for its work and memory before it starts. */
@NullMarked
package tidemark.script.library;

import org.jspecify.annotations.NullMarked;
