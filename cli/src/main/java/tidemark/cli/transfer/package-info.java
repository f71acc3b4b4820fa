/** Moves documents between files and a running node. It is a client: it speaks only HTTP. */
@NullMarked
package tidemark.cli.transfer;

import org.jspecify.annotations.NullMarked;
