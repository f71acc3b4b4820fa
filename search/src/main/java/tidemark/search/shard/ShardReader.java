package tidemark.search.shard;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiReader;

/**
 * A lease on one unchanging view of a shard. It owns one reference to the reader, which {@link #close} gives back, so
 * it must be closed exactly once. Any thread may read. A scroll may hold a lease for hours, across refreshes and merges.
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
