/** The HTTP routes through which other nodes call this one. */
@NullMarked
package tidemark.api.node;

import org.jspecify.annotations.NullMarked;
