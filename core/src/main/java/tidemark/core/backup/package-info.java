/**
 * The format of a backup, and the interface through which partitions are snapshotted. May use the log's encodings, and
 * no I/O.
 */
@NullMarked
package tidemark.core.backup;

import org.jspecify.annotations.NullMarked;
