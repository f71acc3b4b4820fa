/** Turns the text of a script into a tree. Knows the names of types, but not of variables or methods. */
@NullMarked
package tidemark.script.syntax;

import org.jspecify.annotations.NullMarked;
