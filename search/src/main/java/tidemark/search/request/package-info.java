/**
 * Parses and validates the body of a search, independently of any index. This package may use every package that parses
 * a part of the body.
 */
@NullMarked
package tidemark.search.request;

import org.jspecify.annotations.NullMarked;
