package tidemark.search.field;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.lucene.document.Document;
import org.apache.lucene.search.Query;
import org.apache.lucene.util.NumericUtils;
import org.jspecify.annotations.Nullable;
import tidemark.core.mapping.FieldType;
import tidemark.core.mapping.NumericType;

/**
 * An explicitly mapped {@code double}, {@code float}, {@code half_float} or {@code scaled_float} field. The last two
 * are rounded to their precision, and then stored as a float and a double respectively.
 */
public final class FloatField extends NumericField {
    private final FieldType.Numeric type;
    private final FieldTraits traits;
    private final boolean decimals;

    FloatField(FieldTraits traits, FieldType.Numeric type) {
        this(traits, type, false);
    }

    private FloatField(FieldTraits traits, FieldType.Numeric type, boolean decimals) {
        super(traits, type.kind() == NumericType.FLOAT || type.kind() == NumericType.HALF_FLOAT);
        this.type = type;
        this.traits = traits;
        this.decimals = decimals;
    }

    /**
     * Returns a view that reads each float as its shortest decimal, so that 19.99 here equals 19.99 in an index that
     * stores doubles.
     */
    FloatField asDecimals() {
        return new FloatField(traits, type, type.kind() == NumericType.FLOAT);
    }

    public boolean readsAsDecimals() {
        return decimals;
    }

    @Override
    public boolean isWhole() {
        return false;
    }

    @Override
    public double toDouble(long code) {
        if (decimals) {
            return Double.parseDouble(Float.toString(NumericUtils.sortableIntToFloat((int) code)));
        }
        return narrow() ? NumericUtils.sortableIntToFloat((int) code) : NumericUtils.sortableLongToDouble(code);
    }

    @Override
    public Query termQuery(String value, DateOptions dates) {
        long code = codeOf(held(parse(value)));
        return codesBetween(code, code);
    }

    @Override
    public Query termsQuery(List<String> values, DateOptions dates) {
        return codesAmong(
                values.stream().mapToLong(value -> codeOf(held(parse(value)))).toArray());
    }

    @Override
    public Query rangeQuery(RangeBounds bounds, DateOptions dates) {
        return codesBetween(
                bounds.lower() == null
                        ? codeOf(Double.NEGATIVE_INFINITY)
                        : boundCode(bounds.lower()) + (bounds.includeLower() ? 0 : 1),
                bounds.upper() == null
                        ? codeOf(Double.POSITIVE_INFINITY)
                        : boundCode(bounds.upper()) - (bounds.includeUpper() ? 0 : 1));
    }

    @Override
    public UnaryOperator<Object> sourceFormat(@Nullable String format) {
        refuseFormat(format);
        return value -> narrow() ? (Object) (float) held((Double) value) : (Object) held((Double) value);
    }

    @Override
    void index(Object value, Document document, IgnoredFields ignored) {
        indexCode(name(), codeOf(held((Double) value)), document);
    }

    /**
     * Rounds a bound as values are rounded, so that 0.1 matches the float 0.1. A bound is not rounded to the steps of a
     * scaled float.
     */
    private long boundCode(String bound) {
        return codeOf(narrow() ? held(parse(bound)) : parse(bound));
    }

    private double held(double value) {
        return switch (type.kind()) {
            case HALF_FLOAT -> Float.float16ToFloat(Float.floatToFloat16((float) value));
            case SCALED_FLOAT -> (double) Math.round(value * type.scalingFactor()) / type.scalingFactor();
            default -> value;
        };
    }

    private long codeOf(double value) {
        return narrow() ? NumericUtils.floatToSortableInt((float) value) : NumericUtils.doubleToSortableLong(value);
    }

    private double parse(String text) {
        double value = NumericType.parseDouble(text);
        if (Double.isNaN(value)) {
            throw unsupported("the value [NaN]");
        }
        return value;
    }
}
