/** Points on the globe and distances, in the notations that documents and requests use. Touches nothing but JSON. */
@NullMarked
package tidemark.core.geo;

import org.jspecify.annotations.NullMarked;
