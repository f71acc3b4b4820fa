/**
 * The methods that a script may call. Each method charges the budget for its work and memory before it does the work.
 */
@NullMarked
package tidemark.script.library;

import org.jspecify.annotations.NullMarked;
