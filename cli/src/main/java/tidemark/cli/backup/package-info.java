/** Moves a backup between a running node and an archive file, over HTTP. */
@NullMarked
package tidemark.cli.backup;

import org.jspecify.annotations.NullMarked;
