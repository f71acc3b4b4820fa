/** The values of a script, the operations on them, and the budget that those are charged to. */
@NullMarked
package tidemark.script.value;

import org.jspecify.annotations.NullMarked;
