/** Errors in Elasticsearch's terms, as values that can be thrown, stored or carried between nodes. */
@NullMarked
package tidemark.core.error;

import org.jspecify.annotations.NullMarked;
