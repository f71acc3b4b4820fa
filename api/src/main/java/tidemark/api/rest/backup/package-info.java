/** The routes that the backup and restore commands call. They translate, and decide nothing. */
@NullMarked
package tidemark.api.rest.backup;

import org.jspecify.annotations.NullMarked;
