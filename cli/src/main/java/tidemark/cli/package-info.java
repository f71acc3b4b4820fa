/** Defines the commands that are clients of a running node, and their flags: import, export, backup and restore. */
@NullMarked
package tidemark.cli;

import org.jspecify.annotations.NullMarked;
