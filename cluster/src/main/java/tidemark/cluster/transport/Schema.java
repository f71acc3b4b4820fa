package tidemark.cluster.transport;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableBiMap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.primitives.Primitives;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tidemark.cluster.transport.WireType.Converted;
import tidemark.cluster.transport.WireType.Enumeration;
import tidemark.cluster.transport.WireType.ListOf;
import tidemark.cluster.transport.WireType.MapOf;
import tidemark.cluster.transport.WireType.OptionalOf;
import tidemark.cluster.transport.WireType.Scalar;
import tidemark.cluster.transport.WireType.Struct;
import tidemark.cluster.transport.WireType.Union;
import tidemark.core.catalog.IndexMetadata;
import tidemark.search.context.SearchDeadline;

/**
 * Says how each type is sent between nodes. Records and collections need no declaration. An interface or an enum needs
 * ids, and any other class needs a conversion. Make all declarations before the first use; then any thread may call.
 */
public final class Schema {
    private static final Map<Type, Function<List<@Nullable Object>, Object>> COLLECTIONS = Map.of(
            List.class, list -> list,
            Set.class, LinkedHashSet::new,
            ImmutableList.class, ImmutableList::copyOf,
            ImmutableSet.class, ImmutableSet::copyOf);

    private static final Map<Type, Function<Map<?, ?>, Object>> MAPS = Map.of(
            Map.class, map -> map,
            ImmutableMap.class, ImmutableMap::copyOf,
            ImmutableSortedMap.class, ImmutableSortedMap::copyOf);

    private record Seconds(long seconds, int nanos) {}

    private final Map<Type, WireType> types = new ConcurrentHashMap<>();

    /** Creates a schema that knows the JDK's value types, JSON trees, indices and the deadlines of searches. */
    public Schema() {
        scalar(
                Boolean.class,
                "boolean",
                (value, out) -> out.writeBoolean((Boolean) value),
                JsonParser::getBooleanValue);
        scalar(Integer.class, "int", (value, out) -> out.writeNumber((Integer) value), JsonParser::getIntValue);
        scalar(Long.class, "long", (value, out) -> out.writeNumber((Long) value), JsonParser::getLongValue);
        scalar(Float.class, "float", (value, out) -> out.writeNumber((Float) value), JsonParser::getFloatValue);
        scalar(Double.class, "double", (value, out) -> out.writeNumber((Double) value), JsonParser::getDoubleValue);
        scalar(byte[].class, "bytes", (value, out) -> out.writeBinary((byte[]) value), JsonParser::getBinaryValue);
        scalar(
                String.class,
                "string",
                (value, out) -> CborValues.writeString((String) value, out),
                CborValues::readString);
        scalar(
                JsonNode.class,
                "json",
                (value, out) -> CborValues.writeJson((JsonNode) value, out),
                CborValues::readJson);
        types.put(ObjectNode.class, typeOf(JsonNode.class));

        convert(int[].class, byte[].class, PackedArrays::pack, PackedArrays::ints);
        convert(long[].class, byte[].class, PackedArrays::pack, PackedArrays::longs);
        convert(double[].class, byte[].class, PackedArrays::pack, PackedArrays::doubles);
        convert(
                UUID.class,
                long[].class,
                id -> new long[] {id.getMostSignificantBits(), id.getLeastSignificantBits()},
                halves -> new UUID(halves[0], halves[1]));
        convert(URI.class, String.class, URI::toString, URI::create);
        convert(ZoneId.class, String.class, ZoneId::getId, ZoneId::of);
        convert(BigDecimal.class, String.class, BigDecimal::toString, BigDecimal::new);
        convert(
                Instant.class,
                Seconds.class,
                time -> new Seconds(time.getEpochSecond(), time.getNano()),
                sent -> Instant.ofEpochSecond(sent.seconds(), sent.nanos()));
        convert(
                Duration.class,
                Seconds.class,
                time -> new Seconds(time.toSeconds(), time.toNanosPart()),
                sent -> Duration.ofSeconds(sent.seconds(), sent.nanos()));

        types.put(
                IndexMetadata.class,
                new Converted<>(
                        IndexMetadata.class,
                        CodecContext.IndexReference.class,
                        (index, context) -> context.referTo(index),
                        (reference, context) -> context.resolve(reference),
                        this));
        types.put(
                SearchDeadline.class,
                new Converted<>(
                        SearchDeadline.class,
                        SearchDeadline.Snapshot.class,
                        (deadline, context) -> deadline.snapshot(),
                        (snapshot, context) -> snapshot.resume(context.callerGone()),
                        this));
    }

    /** Declares that a type is sent as another. */
    @CanIgnoreReturnValue
    public <T, W> Schema convert(Class<T> type, Class<W> sentAs, Function<T, W> pack, Function<W, T> unpack) {
        types.put(
                type,
                new Converted<>(
                        type,
                        sentAs,
                        (value, context) -> pack.apply(value),
                        (sent, context) -> unpack.apply(sent),
                        this));
        return this;
    }

    /** Declares the ids of the classes that implement an interface. An id must never change its meaning. */
    @CanIgnoreReturnValue
    public <T> Schema subtypes(Class<T> base, Map<Integer, Class<? extends T>> ids) {
        types.put(base, new Union(base, ImmutableBiMap.copyOf(ids), this));
        return this;
    }

    /** Declares the ids of an enum's constants. An id must never change its meaning. */
    @CanIgnoreReturnValue
    public <T extends Enum<T>> Schema constants(Class<T> base, Map<Integer, T> ids) {
        types.put(base, new Enumeration(base, ImmutableBiMap.copyOf(ids)));
        return this;
    }

    WireType typeOf(Type type) {
        WireType known = types.get(type);
        if (known == null) {
            // This does not use computeIfAbsent, because deriving a type looks up others.
            known = derive(type);
            types.put(type, known);
        }
        return known;
    }

    private void scalar(Class<?> type, String name, Scalar.ScalarWriter writer, Scalar.ScalarReader reader) {
        types.put(type, new Scalar(name, writer, reader));
    }

    private WireType derive(Type type) {
        return switch (type) {
            case Class<?> primitive when primitive.isPrimitive() -> typeOf(Primitives.wrap(primitive));
            case Class<?> record when record.isRecord() -> structOf(record);
            case Class<?> array
            when array.isArray() ->
                new ListOf(
                        typeOf(array.componentType()),
                        value -> Arrays.asList((Object[]) value),
                        list -> list.toArray((Object[]) Array.newInstance(array.componentType(), 0)));
            case WildcardType wildcard -> typeOf(wildcard.getUpperBounds()[0]);
            case ParameterizedType generic -> containerOf(generic);
            default -> throw new IllegalArgumentException("the protocol does not declare " + type);
        };
    }

    private WireType containerOf(ParameterizedType type) {
        WireType first = typeOf(type.getActualTypeArguments()[0]);
        Function<List<@Nullable Object>, Object> collection = COLLECTIONS.get(type.getRawType());
        if (collection != null) {
            return new ListOf(first, value -> (Collection<?>) value, collection);
        }
        Function<Map<?, ?>, Object> map = MAPS.get(type.getRawType());
        if (map != null) {
            return new MapOf(first, typeOf(type.getActualTypeArguments()[1]), map);
        }
        checkArgument(
                type.getRawType().equals(Optional.class) && !(first instanceof OptionalOf),
                "the protocol cannot send %s",
                type);
        return new OptionalOf(first);
    }

    private Struct structOf(Class<?> record) {
        List<RecordComponent> components = List.of(record.getRecordComponents());
        try {
            Constructor<?> canonical = record.getDeclaredConstructor(
                    components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return new Struct(
                    canonical,
                    Suppliers.memoize(
                            () -> components.stream().map(this::componentOf).toList()));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException(e);
        }
    }

    private Struct.Component componentOf(RecordComponent component) {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        return new Struct.Component(accessor, typeOf(component.getGenericType()));
    }
}
