package tidemark.search.aggregation.values;

import java.io.IOException;
import java.util.Arrays;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.OrdinalMap;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.LongValues;
import org.jspecify.annotations.Nullable;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.sort.SortValue;

/** The coding of keywords and IP addresses, in which a term's code is its global ordinal. */
final class TermCoding implements ValueCoding {
    private final IOFunction<LeafReaderContext, SortedSetDocValues> segments;
    private final SortedSetDocValues[] dictionaries;
    private final @Nullable OrdinalMap map;
    private final int size;

    TermCoding(String field, IOFunction<LeafReaderContext, SortedSetDocValues> segments, AggregationContext shard)
            throws IOException {
        IndexReader reader = shard.reader();
        this.segments = segments;
        this.dictionaries = new SortedSetDocValues[reader.leaves().size()];
        for (LeafReaderContext leaf : reader.leaves()) {
            dictionaries[leaf.ord] = segments.apply(leaf);
        }
        long terms = Arrays.stream(dictionaries)
                .mapToLong(SortedSetDocValues::getValueCount)
                .sum();
        this.map = terms > 0 && dictionaries.length > 1
                ? shard.ordinals().of(reader, field, segments, shard.memory())
                : null;
        this.size = Math.toIntExact(map == null ? terms : map.getValueCount());
    }

    CodeReader reader(LeafReaderContext leaf) throws IOException {
        SortedSetDocValues values = segments.apply(leaf);
        LongValues shardWide = map == null ? LongValues.IDENTITY : map.getGlobalOrds(leaf.ord);
        SortedDocValues single = DocValues.unwrapSingleton(values);
        if (single != null) {
            return SingleCodeReader.ofOrdinals(single, shardWide);
        }
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = values.advanceExact(doc) ? values.docValueCount() : 0;
                codes = ArrayUtil.growNoCopy(codes, count);
                for (int i = 0; i < count; i++) {
                    codes[i] = shardWide.get(values.nextOrd());
                }
                return count;
            }
        };
    }

    @Override
    public SortValue key(long code) throws IOException {
        return SortValue.of(
                map == null
                        ? dictionaries[0].lookupOrd(code)
                        : dictionaries[map.getFirstSegmentNumber(code)].lookupOrd(map.getFirstSegmentOrd(code)));
    }

    @Override
    public Position locate(SortValue key) throws IOException {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (BucketKeys.ORDER.compare(key(middle), key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return new Position(low, low < size && key(low).equals(key));
    }

    @Override
    public int denseCodes() {
        return size;
    }
}
