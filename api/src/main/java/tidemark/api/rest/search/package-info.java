/** The routes that search, count, scroll and explain. They leave the work to the search coordinator. */
@NullMarked
package tidemark.api.rest.search;

import org.jspecify.annotations.NullMarked;
