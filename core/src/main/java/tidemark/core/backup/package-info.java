/** What a backup consists of, and what an owner is asked while one is taken. May use the log's encodings, and no I/O. */
@NullMarked
package tidemark.core.backup;

import org.jspecify.annotations.NullMarked;
