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

/** How a type that is not plain data travels as one that is. */
record StandIn<T, W>(Class<T> type, Class<W> travelsAs, Function<T, W> pack, Function<W, T> unpack) {

    /** A new one is one more row, at the end. */
    static final List<StandIn<?, ?>> ALL = List.of(
            new StandIn<>(UUID.class, String.class, UUID::toString, UUID::fromString),
            new StandIn<>(URI.class, String.class, URI::toString, URI::create),
            new StandIn<>(Instant.class, String.class, Instant::toString, Instant::parse),
            new StandIn<>(Duration.class, String.class, Duration::toString, Duration::parse),
            new StandIn<>(JsonNode.class, PlainJson.class, PlainJson::of, PlainJson::toTree),
            new StandIn<>(
                    IndexMetadata.class,
                    IndexDefinition.class,
                    IndexMetadata::toDefinition,
                    IndexMetadata::fromDefinition),
            new StandIn<>(SearchRequest.class, ObjectNode.class, SearchRequest::body, SearchRequest::parse),
            new StandIn<>(int[].class, byte[].class, PackedArrays::pack, PackedArrays::ints),
            new StandIn<>(long[].class, byte[].class, PackedArrays::pack, PackedArrays::longs),
            new StandIn<>(double[].class, byte[].class, PackedArrays::pack, PackedArrays::doubles),
            new StandIn<>(BigInteger.class, byte[].class, BigInteger::toByteArray, BigInteger::new),
            new StandIn<>(BigDecimal.class, String.class, BigDecimal::toString, BigDecimal::new),
            new StandIn<>(ZoneId.class, String.class, ZoneId::getId, ZoneId::of),
            new StandIn<>(DateFormat.class, DatePattern.class, DatePattern::new, DatePattern::toFormat),
            new StandIn<>(
                    NumericFormat.Decimal.class,
                    String.class,
                    NumericFormat.Decimal::pattern,
                    NumericFormat.Decimal::of),
            new StandIn<>(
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
