package tidemark.search.sort;

import java.io.IOException;
import org.apache.lucene.search.CheckedIntConsumer;

/**
 * Lists the Lucene documents of one segment that hold a document's sort values: the document itself, or its nested
 * objects.
 */
@FunctionalInterface
interface SortValueDocs {

    void forEach(int doc, CheckedIntConsumer<IOException> action) throws IOException;
}
