/** The {@code _cat} routes: each a table of columns over rows read from the catalog and the shards. Changes nothing. */
@NullMarked
package tidemark.api.rest.cat;

import org.jspecify.annotations.NullMarked;
