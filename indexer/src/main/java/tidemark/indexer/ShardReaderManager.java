package tidemark.indexer;

import java.io.IOException;
import java.util.function.LongSupplier;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.search.ReferenceManager;
import org.jspecify.annotations.Nullable;
import tidemark.search.shard.ShardReader;

/** Holds the reader that searches of a shard get, together with the position of the last change that it shows. */
final class ShardReaderManager extends ReferenceManager<ShardReader> {
    private final LongSupplier lastChange;

    /** Opens the first reader. No change may be applied while this or a refresh runs. */
    ShardReaderManager(IndexWriter writer, LongSupplier lastChange) throws IOException {
        this.lastChange = lastChange;
        current = new ShardReader(DirectoryReader.open(writer), lastChange.getAsLong());
    }

    @Override
    protected @Nullable ShardReader refreshIfNeeded(ShardReader old) throws IOException {
        DirectoryReader opened = DirectoryReader.openIfChanged((DirectoryReader) old.reader());
        return opened == null ? null : new ShardReader(opened, lastChange.getAsLong());
    }

    @Override
    protected boolean tryIncRef(ShardReader shard) {
        return shard.reader().tryIncRef();
    }

    @Override
    protected void decRef(ShardReader shard) throws IOException {
        shard.reader().decRef();
    }

    @Override
    protected int getRefCount(ShardReader shard) {
        return shard.reader().getRefCount();
    }
}
