/** Turns a file into documents, and chooses their mapping. May read that file, and calls no node. */
@NullMarked
package tidemark.cli.transfer.read;

import org.jspecify.annotations.NullMarked;
