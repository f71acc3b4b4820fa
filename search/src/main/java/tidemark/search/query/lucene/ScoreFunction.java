package tidemark.search.query.lucene;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;

/** A number for each document, by which a function score query changes scores. */
@FunctionalInterface
public interface ScoreFunction {
    Values in(LeafReaderContext segment) throws IOException;

    /** The numbers of one segment, asked for in rising order of document. */
    @FunctionalInterface
    interface Values {
        double of(int doc) throws IOException;
    }
}
