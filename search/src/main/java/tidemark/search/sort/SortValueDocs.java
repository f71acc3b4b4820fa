package tidemark.search.sort;

import java.io.IOException;
import org.apache.lucene.search.CheckedIntConsumer;

/** The Lucene documents of one segment that hold the values by which a document is sorted. */
@FunctionalInterface
interface SortValueDocs {

    void forEach(int doc, CheckedIntConsumer<IOException> action) throws IOException;
}
