/** Takes a backup of all partitions at one moment, and restores one. May use the owners and the catalog, and no files. */
@NullMarked
package tidemark.cluster.backup;

import org.jspecify.annotations.NullMarked;
