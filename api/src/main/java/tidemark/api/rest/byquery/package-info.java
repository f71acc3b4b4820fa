/** The routes {@code _update_by_query}, {@code _delete_by_query} and {@code _reindex}. */
@NullMarked
package tidemark.api.rest.byquery;

import org.jspecify.annotations.NullMarked;
