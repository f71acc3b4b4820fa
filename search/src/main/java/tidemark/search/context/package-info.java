/** What the searches of one node share and compete for. May use core only. */
@NullMarked
package tidemark.search.context;

import org.jspecify.annotations.NullMarked;
