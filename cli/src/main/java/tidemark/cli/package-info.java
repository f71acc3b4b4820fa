/** The flags of the commands that call a running node. */
@NullMarked
package tidemark.cli;

import org.jspecify.annotations.NullMarked;
