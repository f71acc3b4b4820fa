package tidemark.search.aggregation.values;

import java.io.IOException;
import java.time.ZoneId;
import java.util.function.LongUnaryOperator;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.util.ArrayUtil;
import org.apache.lucene.util.IOFunction;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.NumericType;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.field.BytesField;
import tidemark.search.field.DateField;
import tidemark.search.field.DynamicFloatField;
import tidemark.search.field.FloatField;
import tidemark.search.field.GeoPointField;
import tidemark.search.field.NumericField;
import tidemark.search.field.NumericFormat;
import tidemark.search.field.RangeField;
import tidemark.search.field.SearchField;
import tidemark.search.field.UnsignedLongField;

/** Opens the doc values of mapped fields as columns. */
final class FieldColumns {
    private static final long NANOS_PER_MILLI = 1_000_000;

    /** The name of a decoded column. The other indices of a search decide whether a float is read as a decimal. */
    private record Numbers(String field, boolean asDecimals) {}

    private FieldColumns() {}

    static ValueColumn of(SearchField field, @Nullable String pattern, ZoneId zone, AggregationContext shard)
            throws IOException {
        field.requireAggregatable();
        // A field of terms keeps a reader open on every segment to look up keys, while a numeric field reads one
        // segment at a time.
        long readers = field instanceof BytesField ? shard.reader().leaves().size() : 1;
        shard.memory().charge((readers + 1) * AggregationContext.BYTES_PER_READER);
        if (pattern != null && !(field instanceof NumericField)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Field [" + field.name() + "] of type [" + field.typeName() + "] does not support custom formats");
        }
        return switch (field) {
            case DateField dates ->
                numbers(
                        dates,
                        dates.format(pattern, zone).inMillis(),
                        dates.nanos() ? nanos -> nanos / NANOS_PER_MILLI : null,
                        shard);
            case NumericField numbers ->
                numbers(
                        numbers,
                        numbers.format(pattern, zone),
                        numbers.isWhole() ? null : code -> NumberCoding.codeOf(numbers.toDouble(code)),
                        shard);
            case BytesField bytes -> {
                TermCoding terms = new TermCoding(field.luceneName(), leaf -> bytes.ordinals(leaf.reader()), shard);
                yield new ValueColumn(
                        terms, format(field, new NumericFormat.Plain()), terms::reader, new TermsIndex(bytes, terms));
            }
            case RangeField ranges ->
                new ValueColumn(
                        NumberCoding.WHOLE,
                        format(field, new NumericFormat.Plain()),
                        leaf -> reader(ranges.lowerEnds(leaf.reader())));
            case GeoPointField points ->
                new ValueColumn(
                        NumberCoding.WHOLE,
                        format(field, new NumericFormat.Plain()),
                        decoded(points, leaf -> reader(points.codes(leaf.reader())), shard));
            default -> throw new IllegalStateException(field.typeName() + " is not aggregatable");
        };
    }

    /** Opens a dynamically mapped float field so that distinct large values get distinct codes. */
    static ValueColumn exact(DynamicFloatField field, ValueFormat format, AggregationContext shard) throws IOException {
        ExactNumberCoding coding = new ExactNumberCoding(field, shard);
        return new ValueColumn(coding, format, coding::reader);
    }

    /** Opens an {@code unsigned_long} so that each value keeps all its digits. */
    static ValueColumn exact(UnsignedLongField field, ValueFormat format) {
        return new ValueColumn(new UnsignedCoding(), format, leaf -> reader(field.codes(leaf.reader())));
    }

    /** Opens a numeric field. Without {@code recode}, the codes are the numbers that the field stores. */
    private static ValueColumn numbers(
            NumericField field, NumericFormat format, @Nullable LongUnaryOperator recode, AggregationContext shard) {
        IOFunction<LeafReaderContext, CodeReader> stored = leaf -> reader(field.codes(leaf.reader()));
        ColumnIndex points = new PointsIndex(field.luceneName(), stored);
        return new ValueColumn(
                field.isWhole() ? NumberCoding.WHOLE : NumberCoding.REAL,
                format(field, format),
                decoded(
                        field,
                        recode == null ? stored : leaf -> stored.apply(leaf).map(recode),
                        shard),
                recode == null ? points : points.map(recode));
    }

    private static IOFunction<LeafReaderContext, CodeReader> decoded(
            SearchField field, IOFunction<LeafReaderContext, CodeReader> docValues, AggregationContext shard) {
        if (shard.schema().isRuntime(field)) {
            return docValues;
        }
        Numbers name = new Numbers(field.luceneName(), field instanceof FloatField real && real.readsAsDecimals());
        return leaf -> DecodedCodeReader.open(shard.caches().columns(), name, leaf, () -> docValues.apply(leaf));
    }

    private static ValueFormat format(SearchField field, NumericFormat numbers) {
        ValueFormat.Kind kind = switch (field.type()) {
            case FieldType.SoftwareVersion versions -> ValueFormat.Kind.VERSION;
            case FieldType.Ip addresses -> ValueFormat.Kind.ADDRESS;
            case FieldType.Binary binary -> ValueFormat.Kind.BINARY;
            case FieldType.Numeric number
            when number.guessed() || (field instanceof FloatField real && real.readsAsDecimals()) ->
                ValueFormat.Kind.NUMBER;
            case FieldType.Numeric number when number.kind() == NumericType.FLOAT -> ValueFormat.Kind.FLOAT;
            case FieldType.Numeric number when number.kind() == NumericType.HALF_FLOAT -> ValueFormat.Kind.HALF_FLOAT;
            default -> field instanceof BytesField ? ValueFormat.Kind.TEXT : ValueFormat.Kind.NUMBER;
        };
        return new ValueFormat(kind, numbers, true);
    }

    private static CodeReader reader(SortedNumericDocValues values) {
        NumericDocValues single = DocValues.unwrapSingleton(values);
        if (single != null) {
            return SingleCodeReader.ofNumbers(single);
        }
        return new CodeReader() {
            @Override
            public int read(int doc) throws IOException {
                int count = values.advanceExact(doc) ? values.docValueCount() : 0;
                codes = ArrayUtil.growNoCopy(codes, count);
                for (int i = 0; i < count; i++) {
                    codes[i] = values.nextValue();
                }
                return count;
            }
        };
    }
}
