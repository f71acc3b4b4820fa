/** What a writer asks of a document, and what it is told. */
@NullMarked
package tidemark.core.write;

import org.jspecify.annotations.NullMarked;
