/** What Redis's JSON commands make of a document: pure functions from its source to a reply and a new source. */
@NullMarked
package tidemark.core.keys.document;

import org.jspecify.annotations.NullMarked;
