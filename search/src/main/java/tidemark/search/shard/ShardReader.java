package tidemark.search.shard;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiReader;

/**
 * A reference to one unchanging view of a shard, which any thread may read. It must be closed exactly once, because
 * {@link #close} releases its reference on the reader. A scroll may hold one for hours, across refreshes and merges.
 *
 * @param position a position in the log. The view shows every change of the shard up to it, and none after it
 */
public record ShardReader(IndexReader reader, long position) implements AutoCloseable {
    /** Wraps a reader whose position does not matter. */
    public ShardReader(IndexReader reader) {
        this(reader, ShardReaders.ANY_POSITION);
    }

    public static ShardReader empty() {
        try {
            return new ShardReader(new MultiReader());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the same reference, which is known to show every change up to another position too. */
    public ShardReader showing(long other) {
        return other > position ? new ShardReader(reader, other) : this;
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
