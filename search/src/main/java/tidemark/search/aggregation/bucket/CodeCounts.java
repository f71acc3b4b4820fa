package tidemark.search.aggregation.bucket;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.ArrayAllocator;
import tidemark.search.aggregation.tree.BucketOrdinals;
import tidemark.search.aggregation.values.CodeReader;
import tidemark.search.aggregation.values.ColumnIndex;
import tidemark.search.aggregation.values.ValueCoding;

/**
 * The number of documents for each code. It begins as a hash table. If the codes are ordinals, it becomes an array that
 * is indexed by code, once enough documents have come to pay for clearing and scanning that array.
 */
final class CodeCounts implements ColumnIndex.Counts {
    private static final int ORDINALS_PER_DOCUMENT = 64;

    /** Counts in ascending order of their codes. Some may be zero. */
    record Sorted(int[] counts, IntToLongFunction codeAt) {}

    private final ValueCoding coding;
    private final ArrayAllocator memory;
    private @Nullable BucketOrdinals table;
    private int[] counts = new int[0];
    private long hashedAdditionsLeft;

    CodeCounts(ValueCoding coding, ArrayAllocator memory) {
        this.coding = coding;
        this.memory = memory;
        this.table = new BucketOrdinals(memory, coding.isOrdinal() ? 0 : coding.denseCodes());
        this.hashedAdditionsLeft = coding.isOrdinal() ? coding.denseCodes() / ORDINALS_PER_DOCUMENT : Long.MAX_VALUE;
    }

    @Override
    public void add(long code, int documents) {
        expect(1);
        if (table == null) {
            counts[(int) code] += documents;
        } else {
            addHashed(table, code, documents);
        }
    }

    /** Counts one document for each of the reader's first {@code count} codes. */
    void addAll(CodeReader reader, int count) {
        expect(count);
        if (table == null) {
            for (int i = 0; i < count; i++) {
                counts[(int) reader.code(i)]++;
            }
            return;
        }
        // Looking for runs of one code slows down the processor's branch prediction if the runs are short.
        int changes = 0;
        for (int i = 1; i < count; i++) {
            changes += Long.signum(reader.code(i) ^ reader.code(i - 1)) & 1;
        }
        boolean hasLongRuns = changes < count / 8;
        for (int start = 0, end; start < count; start = end) {
            long code = reader.code(start);
            end = start + 1;
            while (hasLongRuns && end < count && reader.code(end) == code) {
                end++;
            }
            addHashed(table, code, end - start);
        }
    }

    long total() {
        long total = 0;
        for (int count : counts) {
            total += count;
        }
        return total;
    }

    ShardBucketLimit fit(ShardBucketLimit limit) {
        return limit.fittedTo(counts);
    }

    /** Returns at least the counts that the limit keeps. */
    Sorted sorted(ShardBucketLimit limit) {
        BucketOrdinals hashed = table;
        if (hashed == null) {
            return new Sorted(counts, position -> position);
        }
        int least = limit.leastKept(counts);
        long[] candidates = memory.longs(hashed.size());
        int found = 0;
        for (int slot = 0; slot < candidates.length; slot++) {
            candidates[found] = hashed.code(slot);
            found += counts[slot] >= least ? 1 : 0;
        }
        long[] codes = found == candidates.length ? candidates : Arrays.copyOf(candidates, found);
        Arrays.sort(codes);
        int[] inOrder = memory.ints(codes.length);
        Arrays.setAll(inOrder, position -> counts[hashed.numberOf(0, codes[position])]);
        return new Sorted(inOrder, position -> codes[position]);
    }

    private void addHashed(BucketOrdinals hashed, long code, int documents) {
        int slot = hashed.numberOf(0, code);
        if (slot >= counts.length) {
            counts = memory.ensureIndex(counts, slot);
        }
        counts[slot] += documents;
    }

    private void expect(int additions) {
        hashedAdditionsLeft -= additions;
        if (table != null && hashedAdditionsLeft < 0) {
            int[] byCode = memory.ints(coding.denseCodes());
            for (int slot = 0; slot < table.size(); slot++) {
                byCode[(int) table.code(slot)] = counts[slot];
            }
            counts = byCode;
            table = null;
        }
    }
}
