/** Runs the Java regular expressions that users write, within a budget of steps. */
@NullMarked
package tidemark.core.regex;

import org.jspecify.annotations.NullMarked;
