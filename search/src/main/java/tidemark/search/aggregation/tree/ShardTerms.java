package tidemark.search.aggregation.tree;

import java.io.IOException;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.LongValues;
import org.jspecify.annotations.Nullable;
import tidemark.search.context.SegmentCache;

/** The terms of one field in all segments of a shard, by global ordinal. It serves one search on one thread. */
public final class ShardTerms {
    private final BaseOrdinals.Reader base;
    private final AddedTerms added;
    private final IOSupplier<TermHashes> hashSupplier;
    private final ArrayAllocator memory;
    private @Nullable TermHashes hashes;

    ShardTerms(BaseOrdinals.Reader base, AddedTerms added, IOSupplier<TermHashes> hashSupplier, ArrayAllocator memory) {
        this.base = base;
        this.added = added;
        this.hashSupplier = hashSupplier;
        this.memory = memory;
    }

    public int size() {
        return base.size() + added.size();
    }

    public SegmentMapping mapping(LeafReaderContext segment) {
        int[] ordinals = added.ordinalsOf(SegmentCache.idOf(segment));
        return ordinals == null
                ? base.mapping(segment, added)
                : new SegmentMapping(ordinals, LongValues.IDENTITY, AddedTerms.NONE);
    }

    /** Returns a term in a buffer that the caller must not change, and that the next call may reuse. */
    public BytesRef term(int globalOrd) throws IOException {
        int ord = added.unshift(globalOrd);
        return ord < 0 ? added.term(-ord - 1) : base.term(ord);
    }

    /** Returns the global ordinal of a term, or if it is absent, {@code -insertionPoint - 1}. */
    public int find(BytesRef term) throws IOException {
        int inBase = base.find(term);
        int inAdded = added.find(term);
        int lower = (inBase < 0 ? -inBase - 1 : inBase) + (inAdded < 0 ? -inAdded - 1 : inAdded);
        return inBase >= 0 || inAdded >= 0 ? lower : -lower - 1;
    }

    /** Returns the hash of a term's bytes by {@link TermHashes#HASHER}. */
    public long hash(int globalOrd) throws IOException {
        int ord = added.unshift(globalOrd);
        if (ord < 0) {
            return TermHashes.of(added.term(-ord - 1));
        }
        if (hashes == null) {
            hashes = hashSupplier.get();
        }
        return hashes.get(ord, base, memory);
    }
}
