package tidemark.search.query;

import java.util.Optional;
import org.apache.lucene.index.SortedNumericDocValues;
import tidemark.core.error.ErrorType;
import tidemark.core.json.JsonCursor;
import tidemark.search.field.NumericField;
import tidemark.search.field.SearchField;
import tidemark.search.query.lucene.ScoreFunction;

/**
 * {@code field_value_factor}: a document's smallest value in a field, multiplied by a factor and passed through a
 * modifier.
 */
record FieldValueFunction(String field, float factor, Modifier modifier, Optional<Double> missing)
        implements FunctionClause {

    enum Modifier {
        NONE,
        LOG,
        LOG1P,
        LOG2P,
        LN,
        LN1P,
        LN2P,
        SQUARE,
        SQRT,
        RECIPROCAL;

        double apply(double value) {
            return switch (this) {
                case NONE -> value;
                case LOG -> Math.log10(value);
                case LOG1P -> Math.log10(value + 1);
                case LOG2P -> Math.log10(value + 2);
                case LN -> Math.log(value);
                case LN1P -> Math.log1p(value);
                case LN2P -> Math.log1p(value + 1);
                case SQUARE -> value * value;
                case SQRT -> Math.sqrt(value);
                case RECIPROCAL -> 1 / value;
            };
        }
    }

    static FunctionClause parse(JsonCursor options) {
        options.allowing("field", "factor", "modifier", "missing");
        return new FieldValueFunction(
                options.required("field").string(),
                options.floatValue("factor", 1),
                options.oneOf("modifier", Modifier.NONE),
                options.optional("missing").map(JsonCursor::doubleValue));
    }

    @Override
    public ScoreFunction toFunction(QueryContext context) {
        SearchField found = context.schema().field(field).orElse(null);
        if (found == null && missing.isPresent()) {
            return segment -> doc -> of(missing.get());
        }
        if (!(found instanceof NumericField numbers)) {
            throw QueryFailures.cannotCreate("[field_value_factor] needs a numeric field, but [" + field + "] is "
                    + (found == null ? "not mapped and has no [missing] value" : "of type [" + found.typeName() + "]"));
        }
        return segment -> {
            SortedNumericDocValues codes = numbers.codes(segment.reader());
            return doc -> of(codes.advanceExact(doc) ? numbers.toDouble(codes.nextValue()) : missingValue());
        };
    }

    private double missingValue() {
        return missing.orElseThrow(() -> ErrorType.ILLEGAL_ARGUMENT.exception(
                "Missing value for field [" + field + "]; give [field_value_factor] a [missing] value"));
    }

    private double of(double value) {
        double result = modifier.apply(value * factor);
        if (!(result >= 0)) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "field value function must not produce negative scores, but got: [" + result
                            + "] for field value: [" + value + "]");
        }
        return result;
    }
}
