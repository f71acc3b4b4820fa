package tidemark.search.aggregation.values;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.SimpleCollector;
import org.apache.lucene.util.ArrayUtil;
import tidemark.core.mapping.NumericType;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.field.DynamicFloatField;
import tidemark.search.sort.SortValue;

/**
 * The coding of a dynamically mapped float field that holds values too large for a double to represent exactly. All
 * doubles and longs together do not fit in 64 bits. So the large values of the candidate documents are numbered in
 * order, below and above the codes that the other values have as doubles.
 */
final class ExactNumberCoding implements ValueCoding {
    private static final long FIRST_POSITIVE = NumberCoding.codeOf(NumericType.LARGE);
    private static final long LAST_NEGATIVE = NumberCoding.codeOf(-NumericType.LARGE);
    private static final int BYTES_PER_ENTRY = 48;

    private final DynamicFloatField field;
    private final SortValue[] large;
    private final int negatives;

    ExactNumberCoding(DynamicFloatField field, AggregationContext shard) throws IOException {
        this.field = field;
        Set<SortValue> distinct = new HashSet<>();
        shard.visitCandidates(new SimpleCollector() {
            private DynamicFloatField.ExactValues values = doc -> List.of();

            @Override
            protected void doSetNextReader(LeafReaderContext leaf) throws IOException {
                values = field.exactValues(leaf.reader());
            }

            @Override
            public void collect(int doc) throws IOException {
                for (Number value : values.of(doc)) {
                    SortValue key = SortValue.of(value);
                    if (value instanceof BigDecimal && distinct.add(key)) {
                        shard.memory().charge(BYTES_PER_ENTRY + BucketKeys.weight(key));
                    }
                }
            }

            @Override
            public ScoreMode scoreMode() {
                return ScoreMode.COMPLETE_NO_SCORES;
            }
        });
        large = distinct.stream().sorted(BucketKeys.ORDER).toArray(SortValue[]::new);
        negatives = -Arrays.binarySearch(large, new SortValue.Whole(0), BucketKeys.ORDER) - 1;
    }

    CodeReader reader(LeafReaderContext leaf) throws IOException {
        DynamicFloatField.ExactValues exact = field.exactValues(leaf.reader());
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                List<Number> values = exact.of(doc);
                codes = ArrayUtil.growNoCopy(codes, values.size());
                for (int i = 0; i < values.size(); i++) {
                    Position position = locate(SortValue.of(values.get(i)));
                    Preconditions.checkState(position.exact(), "a document outside the candidates was collected");
                    codes[i] = position.code();
                }
                return values.size();
            }
        };
    }

    @Override
    public SortValue key(long code) {
        if (code >= FIRST_POSITIVE) {
            return large[negatives + (int) (code - FIRST_POSITIVE)];
        }
        return code <= LAST_NEGATIVE
                ? large[negatives - 1 - (int) (LAST_NEGATIVE - code)]
                : NumberCoding.REAL.key(code);
    }

    @Override
    public Position locate(SortValue key) {
        double nearest = BucketKeys.asDouble(key);
        if (!NumericType.isLarge(nearest)) {
            return NumberCoding.REAL.locate(key);
        }
        int found = Arrays.binarySearch(large, key, BucketKeys.ORDER);
        int fromZero = (found < 0 ? -found - 1 : found) - negatives;
        return new Position((nearest > 0 ? FIRST_POSITIVE : LAST_NEGATIVE + 1) + fromZero, found >= 0);
    }

    @Override
    public int denseCodes() {
        return 0;
    }
}
