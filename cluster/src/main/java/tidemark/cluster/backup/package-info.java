/**
 * Takes a backup of all partitions at one moment, and restores one. The archive file is the client's job, so this
 * package touches no files.
 */
@NullMarked
package tidemark.cluster.backup;

import org.jspecify.annotations.NullMarked;
