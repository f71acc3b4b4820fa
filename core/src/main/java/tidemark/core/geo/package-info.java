/**
 * Geo points, geohashes and distances, in the notations that documents and requests use. Depends only on JSON and
 * errors.
 */
@NullMarked
package tidemark.core.geo;

import org.jspecify.annotations.NullMarked;
