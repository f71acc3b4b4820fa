/** The credentials that a node accepts, and that a client presents. */
@NullMarked
package tidemark.core.access;

import org.jspecify.annotations.NullMarked;
