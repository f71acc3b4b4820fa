package tidemark.search.aggregation.values;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tidemark.core.error.ErrorType;
import tidemark.core.geo.GeoPoint;
import tidemark.core.json.JsonCursor;
import tidemark.core.mapping.NumericType;
import tidemark.core.time.DateFormat;
import tidemark.search.aggregation.tree.AggregationContext;
import tidemark.search.aggregation.tree.AggregationDefinition;
import tidemark.search.field.BytesField;
import tidemark.search.field.DynamicFloatField;
import tidemark.search.field.GeoPointField;
import tidemark.search.field.IpField;
import tidemark.search.field.NumericField;
import tidemark.search.field.RangeField;
import tidemark.search.field.SearchField;
import tidemark.search.field.UnsignedLongField;
import tidemark.search.script.ScriptUse;
import tidemark.search.script.SearchScript;
import tidemark.search.sort.SortValue;

/**
 * Where an aggregation gets its values: the options {@code field}, {@code script}, {@code missing}, {@code format}, {@code time_zone}
 * and {@code value_type}. The last gives the field's type on a shard that does not map it.
 *
 * @param user the type of the aggregation, for errors
 */
public record ValueSource(
        String user,
        String field,
        Optional<JsonCursor> missing,
        @Nullable String format,
        ZoneId zone,
        Optional<ValueType> valueType,
        Optional<SearchScript> script) {

    private static final int MAX_FORMAT_LENGTH = 1000;
    private static final List<String> OPTIONS =
            List.of("field", "missing", "format", "time_zone", "value_type", "script");

    /** Parses these options, and rejects any option that is neither one of them nor in {@code ownOptions}. */
    public static ValueSource parse(AggregationDefinition definition, String... ownOptions) {
        return parse(definition.options(), List.of(ownOptions));
    }

    public static ValueSource parse(JsonCursor options, List<String> ownOptions) {

        options.allowing(ImmutableList.copyOf(Iterables.concat(OPTIONS, ownOptions)));
        if (!options.has("field") && !options.has("script")) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Required one of fields [field, script], but none were specified.");
        }
        return new ValueSource(
                options.name(),
                options.string("field", ""),
                options.optional("missing"),
                patternOf(options),
                zoneOf(options),
                options.optional("value_type").map(type -> type.oneOf(ValueType.class)),
                options.optional("script").map(script -> SearchScript.parse(script, ScriptUse.AGGREGATION)));
    }

    static @Nullable String patternOf(JsonCursor options) {
        if (options.string("format", "").length() > MAX_FORMAT_LENGTH) {
            throw options.error("[format] may have at most " + MAX_FORMAT_LENGTH + " characters");
        }
        return options.optional("format").map(JsonCursor::string).orElse(null);
    }

    public static ZoneId zoneOf(JsonCursor options) {
        return options.optional("time_zone")
                .map(zone -> DateFormat.zone(zone.string()))
                .orElse(ZoneOffset.UTC);
    }

    /** Whether the values are exactly those that the field holds. */
    public boolean isPlainField() {
        return missing.isEmpty() && script.isEmpty();
    }

    public boolean hasFormat() {
        return format != null;
    }

    /** Opens numbers, dates or booleans for arithmetic, where the precision of a double is enough. */
    public ValueColumn numbers(AggregationContext shard) throws IOException {
        return withMissing(open(shard, found -> found instanceof NumericField, numericOr(ValueType.LONG)), shard);
    }

    /** Opens numbers, dates or booleans for exact comparison with bounds. */
    public ValueColumn exactNumbers(AggregationContext shard) throws IOException {
        return openExact(shard, found -> found instanceof NumericField, numericOr(ValueType.LONG));
    }

    /** Works like {@link #numbers}, but treats an unmapped field as a date field. */
    public ValueColumn dates(AggregationContext shard) throws IOException {
        return withMissing(open(shard, found -> found instanceof NumericField, numericOr(ValueType.DATE)), shard);
    }

    public ValueColumn addresses(AggregationContext shard) throws IOException {
        return openExact(shard, found -> found instanceof IpField, ValueType.IP);
    }

    /** Opens geo points, as the codes of {@link GeoPointField}. */
    public ValueColumn points(AggregationContext shard) throws IOException {
        if (script.isPresent()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "[" + user + "] takes no [script]; use a runtime [geo_point] field");
        }
        ValueColumn column = open(shard, found -> found instanceof GeoPointField, ValueType.LONG);
        return missing.isEmpty()
                ? column
                : column.orElse(new SortValue.Whole(GeoPointField.encode(
                        GeoPoint.parse(missing.get().node()).checked())));
    }

    /** Opens any field whose values can be bucket keys. */
    public ValueColumn terms(AggregationContext shard) throws IOException {
        return openExact(
                shard,
                found -> !(found instanceof GeoPointField || found instanceof RangeField),
                valueType.orElse(ValueType.STRING));
    }

    /** Works like {@link #terms}, but refuses floating-point numbers, whose exact values rarely repeat. */
    public ValueColumn discreteTerms(AggregationContext shard) throws IOException {
        ValueColumn column = terms(shard);
        if (column.hasFractions()) {
            throw ErrorType.ILLEGAL_ARGUMENT.exception("[" + user + "] does not support floating point fields");
        }
        return column;
    }

    /** Opens any field whose values can be counted. Different large numbers may share a code. */
    public ValueColumn anything(AggregationContext shard) throws IOException {
        return withMissing(open(shard, this::isCountable, valueType.orElse(ValueType.STRING)), shard);
    }

    /** Works like {@link #anything}, but gives each distinct value its own code. */
    public ValueColumn distinctValues(AggregationContext shard) throws IOException {
        return openExact(
                shard,
                found -> isCountable(found) && !(found instanceof RangeField),
                valueType.orElse(ValueType.STRING));
    }

    private boolean isCountable(SearchField found) {
        return missing.isEmpty() || !(found instanceof GeoPointField || found instanceof RangeField);
    }

    private ValueType numericOr(ValueType usual) {
        return valueType.filter(ValueType::isNumeric).orElse(usual);
    }

    private ValueColumn openExact(AggregationContext shard, Predicate<SearchField> suits, ValueType unmapped)
            throws IOException {
        ValueColumn column = open(shard, suits, unmapped);
        if (script.isEmpty()
                && shard.schema().field(field).orElse(null) instanceof DynamicFloatField real
                && (real.mayHoldLargeValues(shard.reader()) || hasLargeMissing(column.format(), shard))) {
            column = FieldColumns.exact(real, column.format(), shard);
        } else if (shard.schema().field(field).orElse(null) instanceof UnsignedLongField unsigned) {
            column = FieldColumns.exact(unsigned, column.format());
        }
        return withMissing(column, shard);
    }

    private boolean hasLargeMissing(ValueFormat parser, AggregationContext shard) {
        return missing.isPresent()
                && NumericType.isLarge(BucketKeys.asDouble(parser.parse(missing.get(), shard.now())));
    }

    private ValueColumn withMissing(ValueColumn column, AggregationContext shard) throws IOException {
        return missing.isEmpty() ? column : column.orElse(column.format().parse(missing.get(), shard.now()));
    }

    private ValueColumn open(AggregationContext shard, Predicate<SearchField> suits, ValueType unmapped)
            throws IOException {
        Optional<SearchField> mapped = shard.schema().field(field);
        ValueColumn column;
        if (field.isEmpty() && script.isPresent()) {
            // Without a [value_type], the numbers of a script may have fractions.
            ValueType type = valueType.isEmpty() && unmapped == ValueType.LONG ? ValueType.DOUBLE : unmapped;
            column = ScriptColumns.of(script.get(), null, type.emptyColumn(format, zone, true, shard), shard);
        } else if (mapped.isEmpty()) {
            column = unmapped.emptyColumn(format, zone, missing.isPresent(), shard);
        } else if (suits.test(mapped.get())) {
            column = openMapped(mapped.get(), unmapped, shard);
        } else {
            throw ErrorType.ILLEGAL_ARGUMENT.exception(
                    "Field [" + field + "] of type [" + mapped.get().typeName() + "] is not supported for aggregation ["
                            + user + "]" + (missing.isEmpty() ? "" : " with [missing]"));
        }
        return column;
    }

    private ValueColumn openMapped(SearchField mapped, ValueType expected, AggregationContext shard)
            throws IOException {
        boolean runtimeTerms = mapped instanceof BytesField && shard.schema().isRuntime(mapped);
        if (script.isEmpty() && !runtimeTerms) {
            return FieldColumns.of(mapped, format, zone, shard);
        }
        ValueColumn type =
                (mapped instanceof IpField ? ValueType.IP : ValueType.STRING).emptyColumn(null, zone, true, shard);
        if (mapped instanceof NumericField) {
            NumberCoding coding = expected == ValueType.DATE ? NumberCoding.WHOLE : NumberCoding.REAL;
            ValueFormat stored = FieldColumns.of(mapped, format, zone, shard).format();
            type = new ValueColumn(
                    coding, new ValueFormat(ValueFormat.Kind.NUMBER, stored.numbers(), true), type.readers());
        }
        return script.isPresent()
                ? ScriptColumns.of(script.get(), mapped, type, shard)
                : ScriptColumns.ofRuntimeTerms((BytesField) mapped, type, shard);
    }
}
