package tidemark.search.aggregation.tree;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.lucene.util.Accountable;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The hashes of the terms of {@link BaseOrdinals}, computed as searches need them. Thread-safe. */
public final class TermHashes implements Accountable {
    /** The hash function of all values, which must be the same on every node. */
    public static final Hasher64 HASHER = Hashing.komihash5_0();

    // The index decodes terms a block at a time, so hashing a term's neighbours costs little more than the term.
    private static final int BLOCK = 64;
    private static final int BYTES_PER_BLOCK = BLOCK * Long.BYTES + 24;

    private final AtomicReferenceArray<long @Nullable []> blocks;

    TermHashes(int terms) {
        blocks = new AtomicReferenceArray<>(Math.ceilDiv(terms, BLOCK));
    }

    static long bytesFor(int terms) {
        return (long) Math.ceilDiv(terms, BLOCK) * BYTES_PER_BLOCK;
    }

    static long of(BytesRef term) {
        return HASHER.hashBytesToLong(term.bytes, term.offset, term.length);
    }

    long get(int ord, BaseOrdinals.Reader base, ArrayAllocator memory) throws IOException {
        long[] block = blocks.get(ord / BLOCK);
        if (block == null) {
            int first = ord - ord % BLOCK;
            block = memory.longs(Math.min(BLOCK, base.size() - first));
            for (int i = 0; i < block.length; i++) {
                block[i] = of(base.term(first + i));
            }
            blocks.set(ord / BLOCK, block);
        }
        return block[ord % BLOCK];
    }

    /** Returns the size once every hash is known, because a cache weighs an entry only when it is added. */
    @Override
    public long ramBytesUsed() {
        return (long) blocks.length() * BYTES_PER_BLOCK;
    }
}
