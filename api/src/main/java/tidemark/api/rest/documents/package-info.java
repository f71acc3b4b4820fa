/** The routes that write and read documents by id. Each parses, calls the write service or the reader, and renders. */
@NullMarked
package tidemark.api.rest.documents;

import org.jspecify.annotations.NullMarked;
