/** The {@code _cat} routes, which show the catalog, the shards and the nodes as tables. They change nothing. */
@NullMarked
package tidemark.api.rest.cat;

import org.jspecify.annotations.NullMarked;
