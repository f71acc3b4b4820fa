package tidemark.cluster.transport;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Function;
import tidemark.core.catalog.IndexMetadata;
import tidemark.core.log.IndexDefinition;
import tidemark.core.time.DateFormat;
import tidemark.search.context.SearchDeadline;
import tidemark.search.field.NumericFormat;
import tidemark.search.request.SearchRequest;

/** Converts a type that is not plain data to one that can be sent between nodes, and back. */
record WireAdapter<T, W>(Class<T> type, Class<W> travelsAs, Function<T, W> pack, Function<W, T> unpack) {

    /** Messages name an adapter by its index in this list, so new ones go at the end. */
    static final List<WireAdapter<?, ?>> ALL = List.of(
            new WireAdapter<>(UUID.class, String.class, UUID::toString, UUID::fromString),
            new WireAdapter<>(URI.class, String.class, URI::toString, URI::create),
            new WireAdapter<>(Instant.class, String.class, Instant::toString, Instant::parse),
            new WireAdapter<>(Duration.class, String.class, Duration::toString, Duration::parse),
            new WireAdapter<>(JsonNode.class, PlainJson.class, PlainJson::of, PlainJson::toTree),
            new WireAdapter<>(
                    IndexMetadata.class,
                    IndexDefinition.class,
                    IndexMetadata::toDefinition,
                    IndexMetadata::fromDefinition),
            new WireAdapter<>(SearchRequest.class, ObjectNode.class, SearchRequest::body, SearchRequest::parse),
            new WireAdapter<>(int[].class, byte[].class, PackedArrays::pack, PackedArrays::ints),
            new WireAdapter<>(long[].class, byte[].class, PackedArrays::pack, PackedArrays::longs),
            new WireAdapter<>(double[].class, byte[].class, PackedArrays::pack, PackedArrays::doubles),
            new WireAdapter<>(BigInteger.class, byte[].class, BigInteger::toByteArray, BigInteger::new),
            new WireAdapter<>(BigDecimal.class, String.class, BigDecimal::toString, BigDecimal::new),
            new WireAdapter<>(ZoneId.class, String.class, ZoneId::getId, ZoneId::of),
            new WireAdapter<>(DateFormat.class, DatePattern.class, DatePattern::new, DatePattern::toFormat),
            new WireAdapter<>(
                    NumericFormat.Decimal.class,
                    String.class,
                    NumericFormat.Decimal::pattern,
                    NumericFormat.Decimal::of),
            new WireAdapter<>(
                    SearchDeadline.class,
                    SearchDeadline.Snapshot.class,
                    SearchDeadline::snapshot,
                    sent -> sent.resume(() -> false)));

    private record DatePattern(String pattern, String locale) {
        DatePattern(DateFormat format) {
            this(format.pattern(), format.locale().toLanguageTag());
        }

        DateFormat toFormat() {
            return DateFormat.of(pattern, Locale.forLanguageTag(locale));
        }
    }

    W packed(Object value) {
        return pack.apply(type.cast(value));
    }

    T unpacked(Object value) {
        return unpack.apply(travelsAs.cast(value));
    }
}
