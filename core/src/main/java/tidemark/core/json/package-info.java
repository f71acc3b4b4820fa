/**
 * Reads and writes JSON: requests, whose errors name the offending path, and document sources, whose numbers keep their
 * digits.
 */
@NullMarked
package tidemark.core.json;

import org.jspecify.annotations.NullMarked;
