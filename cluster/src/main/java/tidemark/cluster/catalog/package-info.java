/**
 * Reads, caches and changes the catalog, which holds the definitions of indices, aliases and templates. Also builds and
 * validates new indices.
 */
@NullMarked
package tidemark.cluster.catalog;

import org.jspecify.annotations.NullMarked;
