/** The routes that the backup and restore commands call. */
@NullMarked
package tidemark.api.rest.backup;

import org.jspecify.annotations.NullMarked;
