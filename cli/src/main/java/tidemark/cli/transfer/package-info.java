/** Imports documents from files into a running node and exports them, over HTTP. */
@NullMarked
package tidemark.cli.transfer;

import org.jspecify.annotations.NullMarked;
