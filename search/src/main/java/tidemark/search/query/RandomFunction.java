package tidemark.search.query;

import com.google.common.hash.Hashing;
import java.util.Optional;
import org.apache.lucene.index.SortedNumericDocValues;
import org.apache.lucene.index.SortedSetDocValues;
import org.apache.lucene.util.StringHelper;
import tidemark.core.json.JsonCursor;
import tidemark.search.field.BytesField;
import tidemark.search.field.NumericField;
import tidemark.search.field.SearchField;
import tidemark.search.query.lucene.ScoreFunction;

/**
 * {@code random_score}: a number from 0 up to 1, determined by the seed and the document's value in the field. Without
 * a seed, each request gets different numbers.
 */
record RandomFunction(Optional<String> seed, String field) implements FunctionClause {
    private static final String SEQUENCE_NUMBER = "_seq_no";
    private static final int FRACTION_BITS = 24;

    static FunctionClause parse(JsonCursor options) {
        options.allowing("seed", "field");
        return new RandomFunction(QueryOptions.string(options, "seed"), options.string("field", SEQUENCE_NUMBER));
    }

    @Override
    public ScoreFunction toFunction(QueryContext context) {
        SearchField source = context.schema()
                .field(field)
                .orElseThrow(() -> QueryFailures.cannotCreate("[random_score] field [" + field + "] is not mapped"));
        int salt = seed.orElseGet(() -> context.now().toString()).hashCode();

        return switch (source) {
            case NumericField numbers ->
                segment -> {
                    SortedNumericDocValues codes = numbers.codes(segment.reader());
                    return doc -> fraction(salt, codes.advanceExact(doc) ? codes.nextValue() : 0);
                };
            case BytesField strings ->
                segment -> {
                    SortedSetDocValues values = strings.ordinals(segment.reader());
                    return doc -> fraction(
                            salt,
                            values.advanceExact(doc)
                                    ? StringHelper.murmurhash3_x86_32(values.lookupOrd(values.nextOrd()), 0)
                                    : 0);
                };
            default ->
                throw QueryFailures.cannotCreate(
                        "[random_score] cannot use the field [" + field + "] of type [" + source.typeName() + "]");
        };
    }

    private static double fraction(int salt, long value) {
        int hash = Hashing.murmur3_32_fixed(salt).hashLong(value).asInt();
        return (hash >>> (Integer.SIZE - FRACTION_BITS)) / (double) (1 << FRACTION_BITS);
    }
}
