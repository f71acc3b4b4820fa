package tidemark.search.shard;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiReader;

/**
 * A reference to one unchanging view of a shard, which any thread may read. It must be closed exactly once, because
 * {@link #close} releases its reference on the reader. A scroll may hold one for hours, across refreshes and merges.
 */
public record ShardReader(IndexReader reader) implements AutoCloseable {

    public static ShardReader empty() {
        try {
            return new ShardReader(new MultiReader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        try {
            reader.decRef();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
