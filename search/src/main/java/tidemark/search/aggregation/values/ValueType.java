package tidemark.search.aggregation.values;

import java.io.IOException;
import java.time.ZoneId;
import org.apache.lucene.index.DocValues;
import org.jspecify.annotations.Nullable;
import tidemark.core.mapping.FieldType;
import tidemark.core.time.DateFormat;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.field.NumericFormat;

/** The values of {@code value_type}. */
enum ValueType {
    STRING,
    IP,
    BOOLEAN,
    DATE,
    LONG,
    INTEGER,
    SHORT,
    BYTE,
    DOUBLE,
    FLOAT,
    NUMBER,
    NUMERIC;

    boolean isNumeric() {
        return this != STRING && this != IP;
    }

    /** Returns an empty column that replaces a field of this type on a shard that does not map it. */
    ValueColumn emptyColumn(@Nullable String pattern, ZoneId zone, boolean getsValues, AggregationContext shard)
            throws IOException {
        ValueFormat.Kind kind = switch (this) {
            case STRING -> ValueFormat.Kind.TEXT;
            case IP -> ValueFormat.Kind.ADDRESS;
            default -> ValueFormat.Kind.NUMBER;
        };
        NumericFormat numbers = switch (this) {
            case STRING, IP -> new NumericFormat.Plain();
            case BOOLEAN -> new NumericFormat.Booleans();
            case DATE ->
                new NumericFormat.Dates(
                        new FieldType.Date(pattern == null ? DateFormat.DEFAULT : DateFormat.of(pattern), false), zone);
            default -> pattern == null ? new NumericFormat.Plain() : NumericFormat.Decimal.of(pattern);
        };
        ValueCoding coding = switch (this) {
            case STRING, IP -> new TermCoding("", leaf -> DocValues.emptySortedSet(), shard);
            case DOUBLE, FLOAT, NUMBER, NUMERIC -> NumberCoding.REAL;
            default -> NumberCoding.WHOLE;
        };
        return new ValueColumn(coding, new ValueFormat(kind, numbers, getsValues), leaf -> CodeReader.empty());
    }
}
