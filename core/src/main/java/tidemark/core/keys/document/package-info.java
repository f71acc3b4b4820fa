/** Redis's JSON commands, as pure functions from a document's source to a reply and a new source. */
@NullMarked
package tidemark.core.keys.document;

import org.jspecify.annotations.NullMarked;
