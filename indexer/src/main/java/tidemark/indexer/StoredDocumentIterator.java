package tidemark.indexer;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.apache.lucene.index.CodecReader;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.StoredFields;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.join.BitSetProducer;
import org.apache.lucene.util.BitSet;
import org.apache.lucene.util.Bits;
import org.jspecify.annotations.Nullable;
import tidemark.search.field.IndexSchema;
import tidemark.search.field.StoredHit;

/**
 * Iterates over the documents that a shard has now, including those that searches do not see yet. One thread uses and
 * closes it.
 */
final class StoredDocumentIterator implements Closeable {
    private final DirectoryReader reader;
    private final BitSetProducer roots;
    private final Iterator<LeafReaderContext> segments;
    private @Nullable Segment segment;
    private int next;

    private record Segment(BitSet roots, @Nullable Bits live, StoredFields stored) {
        boolean hasDocumentAt(int doc) {
            return roots.get(doc) && (live == null || live.get(doc));
        }
    }

    StoredDocumentIterator(LuceneShard shard, IndexSchema schema) throws IOException {
        reader = DirectoryReader.open(shard.writer());
        roots = schema.scopeBits("");
        segments = reader.leaves().iterator();
    }

    long count() throws IOException {
        IndexSearcher searcher = new IndexSearcher(reader);
        searcher.setQueryCache(null);
        return searcher.count(IndexSchema.scopeFilter(""));
    }

    /** Returns the next document, or null at the end. */
    @Nullable
    StoredHit next() throws IOException {
        while (true) {
            while (segment != null && next < segment.roots().length()) {
                int doc = next++;
                if (segment.hasDocumentAt(doc)) {
                    return StoredHit.read(segment.stored(), doc);
                }
            }
            if (!segments.hasNext()) {
                return null;
            }
            segment = open(segments.next());
            next = 0;
        }
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private @Nullable Segment open(LeafReaderContext leaf) throws IOException {
        BitSet found = roots.getBitSet(leaf);
        // The merge instance decompresses each block once, instead of once for each document in it.
        StoredFields stored = ((CodecReader) leaf.reader()).getFieldsReader().getMergeInstance();
        return found == null ? null : new Segment(found, leaf.reader().getLiveDocs(), stored);
    }
}
