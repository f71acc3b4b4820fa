package tidemark.search.shard;

import java.io.IOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.MultiReader;

/** Says what a search sees of the terms of deleted documents, which stay in a segment's dictionaries until it is merged. */
enum TermsView {
    /** It sees them. That is the fastest, and serves any search that shows no term of a dictionary. */
    STORED,

    /** Terms that only deleted documents have are hidden. The counts of the other terms stay as they are stored. */
    LIVE,

    /** The counts, too, cover only live documents. Nothing then shows of those that a {@link RoleFilter} has hidden. */
    RESTRICTED;

    LeafReader of(LeafReader segment) {
        return switch (this) {
            case STORED -> segment;
            case LIVE ->
                segment.hasDeletions() && !(segment instanceof LiveTermsSegment)
                        ? new LiveTermsSegment(segment, false)
                        : segment;
            case RESTRICTED -> new LiveTermsSegment(segment, true);
        };
    }

    /** The result is never closed, because it holds no reference of its own. */
    IndexReader ofAll(IndexReader reader) throws IOException {
        return reader.hasDeletions()
                ? new MultiReader(
                        reader.leaves().stream().map(leaf -> of(leaf.reader())).toArray(LeafReader[]::new))
                : reader;
    }
}
