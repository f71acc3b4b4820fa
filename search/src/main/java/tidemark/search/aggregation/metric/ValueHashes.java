package tidemark.search.aggregation.metric;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tidemark.core.mapping.NumericType;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.values.BucketKeys;
import tidemark.search.aggregation.values.NumberCoding;
import tidemark.search.aggregation.values.ValueCoding;
import tidemark.search.aggregation.values.ValueColumn;
import tidemark.search.sort.SortValue;

/** Hashes the values behind one shard's codes, so that equal values have equal hashes on every shard. */
final class ValueHashes {
    private static final Hasher64 HASHER = Hashing.komihash5_0();
    // The index decodes terms a block at a time, so hashing a term's neighbours costs little more than the term.
    private static final int BLOCK = 64;

    private final ValueCoding coding;
    private final boolean numeric;
    private final ArrayAllocator memory;
    private final @Nullable Block[] blocks;

    private record Block(long[] hashes) {}

    ValueHashes(ValueColumn column, ArrayAllocator memory) {
        this.coding = column.coding();
        this.numeric = column.format().isNumeric();
        this.memory = memory;
        this.blocks = memory.ensureIndex(new Block[0], coding.denseCodes() / BLOCK);
    }

    long of(long code) throws IOException {
        if (coding instanceof NumberCoding) {
            return HASHER.hashLongToLong(code);
        }
        if (numeric) {
            SortValue key = coding.key(code);
            return switch (key) {
                case SortValue.Whole whole
                when NumericType.isLarge((double) whole.value()) -> HASHER.hashLongToLong(whole.value());
                case SortValue.Decimal large ->
                    HASHER.hashCharsToLong(large.value().toString());
                default -> HASHER.hashLongToLong(NumberCoding.codeOf(BucketKeys.asDouble(key)));
            };
        }
        int number = (int) (code / BLOCK);
        Block block = blocks[number];
        if (block == null) {
            block = read(number * BLOCK);
            blocks[number] = block;
        }
        return block.hashes()[(int) (code % BLOCK)];
    }

    private Block read(int first) throws IOException {
        long[] hashes = memory.longs(Math.min(BLOCK, coding.denseCodes() - first));
        for (int i = 0; i < hashes.length; i++) {
            hashes[i] = HASHER.hashBytesToLong(((SortValue.Bytes) coding.key(first + i)).value());
        }
        return new Block(hashes);
    }
}
