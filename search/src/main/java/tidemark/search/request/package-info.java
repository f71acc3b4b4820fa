/** The body of a search, read and checked for form. Tied to no index; may use every package that parses a part of it. */
@NullMarked
package tidemark.search.request;

import org.jspecify.annotations.NullMarked;
