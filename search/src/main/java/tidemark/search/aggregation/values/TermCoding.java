package tidemark.search.aggregation.values;

import java.io.IOException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SortedDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOFunction;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.DecodedColumns;
import tidemark.search.aggregation.tree.SegmentMapping;
import tidemark.search.aggregation.tree.ShardTerms;
import tidemark.search.sort.SortValue;

/** The coding of keywords and IP addresses, in which a term's code is its global ordinal. */
final class TermCoding implements ValueCoding {
    private final IOFunction<LeafReaderContext, SortedSetDocValues> segments;
    private final ShardTerms terms;
    private final DecodedColumns.Lease columns;
    private final Ordinals name;

    /** The name of a decoded column of a segment's own ordinals. */
    private record Ordinals(String field) {}

    TermCoding(String field, IOFunction<LeafReaderContext, SortedSetDocValues> segments, AggregationContext shard)
            throws IOException {
        this.segments = segments;
        this.columns = shard.caches().columns();
        this.name = new Ordinals(field);
        this.terms = shard.caches().ordinals().of(shard.reader(), field, segments, shard.memory());
    }

    SegmentMapping mapping(LeafReaderContext leaf) {
        return terms.mapping(leaf);
    }

    CodeReader reader(LeafReaderContext leaf) throws IOException {
        return DecodedCodeReader.open(columns, name, leaf, () -> segmentOrdinals(segments.apply(leaf)))
                .toGlobalOrdinals(mapping(leaf));
    }

    private static CodeReader segmentOrdinals(SortedSetDocValues values) {
        SortedDocValues single = DocValues.unwrapSingleton(values);
        if (single != null) {
            return SingleCodeReader.ofOrdinals(single);
        }
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = values.advanceExact(doc) ? values.docValueCount() : 0;
                codes = ArrayUtil.growNoCopy(codes, count);
                for (int i = 0; i < count; i++) {
                    codes[i] = values.nextOrd();
                }
                return count;
            }
        };
    }

    @Override
    public SortValue key(long code) throws IOException {
        return SortValue.of(terms.term((int) code));
    }

    @Override
    public long hash(long code) throws IOException {
        return terms.hash((int) code);
    }

    @Override
    public Position locate(SortValue key) throws IOException {
        int found = terms.find(new BytesRef(((SortValue.Bytes) key).value()));
        return new Position(found < 0 ? -found - 1 : found, found >= 0);
    }

    @Override
    public boolean isOrdinal() {
        return true;
    }

    @Override
    public int denseCodes() {
        return terms.size();
    }
}
