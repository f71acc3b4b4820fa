/**
 * Takes consistent snapshots of the stores of a partition, and serves them in pages to a backup.
 */
@NullMarked
package tidemark.topology.backup;

import org.jspecify.annotations.NullMarked;
