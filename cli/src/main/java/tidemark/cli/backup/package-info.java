/** Moves a backup between a running node and an archive file. It is a client: it speaks only HTTP. */
@NullMarked
package tidemark.cli.backup;

import org.jspecify.annotations.NullMarked;
