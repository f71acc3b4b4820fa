package tidemark.cluster.transport;

import static com.fasterxml.jackson.core.JsonToken.END_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.START_ARRAY;
import static com.fasterxml.jackson.core.JsonToken.VALUE_NULL;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableBiMap;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the values of one declared type as CBOR. The declared type decides what is read, so a message can
 * never name a class. Reading starts at a value's first token, and stops at its last.
 */
sealed interface WireType {
    void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException;

    Object readValue(JsonParser in, CodecContext context) throws IOException;

    /**
     * Returns what a null stands for. It is also the value of a last field that an older build did not send, so a field
     * that is added to a record must be {@link Optional} or nullable.
     */
    default @Nullable Object absent() {
        return null;
    }

    default void write(@Nullable Object value, JsonGenerator out, CodecContext context) throws IOException {
        if (value == null) {
            out.writeNull();
        } else {
            writeValue(value, out, context);
        }
    }

    default @Nullable Object read(JsonParser in, CodecContext context) throws IOException {
        return in.hasToken(VALUE_NULL) ? absent() : readValue(in, context);
    }

    /** A type that contains no other declared type. */
    record Scalar(String name, ScalarWriter writer, ScalarReader reader) implements WireType {
        @FunctionalInterface
        interface ScalarWriter {
            void write(Object value, JsonGenerator out) throws IOException;
        }

        @FunctionalInterface
        interface ScalarReader {
            Object read(JsonParser in) throws IOException;
        }

        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            writer.write(value, out);
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            return reader.read(in);
        }
    }

    /** An {@link Optional}, which is sent as its value or as null. */
    record OptionalOf(WireType element) implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            element.write(((Optional<?>) value).orElse(null), out, context);
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            return Optional.of(element.readValue(in, context));
        }

        @Override
        public Object absent() {
            return Optional.empty();
        }
    }

    /** A list, a set or an array. */
    record ListOf(
            WireType element,
            Function<Object, Collection<?>> elements,
            Function<List<@Nullable Object>, Object> collect)
            implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            Collection<?> all = elements.apply(value);
            out.writeStartArray(value, all.size());
            for (Object each : all) {
                element.write(each, out, context);
            }
            out.writeEndArray();
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            requireArray(in);
            List<@Nullable Object> all = new ArrayList<>();
            while (in.nextToken() != END_ARRAY) {
                all.add(element.read(in, context));
            }
            return collect.apply(all);
        }
    }

    /** A map, which is sent as an array of keys and values in turn, because a key may be a record. */
    record MapOf(WireType keys, WireType values, Function<Map<?, ?>, Object> collect) implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            Map<?, ?> map = (Map<?, ?>) value;
            out.writeStartArray(value, 2 * map.size());
            for (Map.Entry<?, ?> entry : map.entrySet()) {
                keys.write(entry.getKey(), out, context);
                values.write(entry.getValue(), out, context);
            }
            out.writeEndArray();
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            requireArray(in);
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            while (in.nextToken() != END_ARRAY) {
                Object key = keys.read(in, context);
                in.nextToken();
                map.put(key, values.read(in, context));
            }
            return collect.apply(map);
        }
    }

    /**
     * A record, which is sent as an array of its components. Components that a later build has added are skipped.
     *
     * @param components is resolved at its first use, because a record may contain itself
     */
    record Struct(Constructor<?> constructor, Supplier<List<Component>> components) implements WireType {
        record Component(Method accessor, WireType type) {}

        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            List<Component> all = components.get();
            out.writeStartArray(value, all.size());
            try {
                for (Component component : all) {
                    component.type().write(component.accessor().invoke(value), out, context);
                }
            } catch (ReflectiveOperationException e) {
                throw new IllegalStateException(e);
            }
            out.writeEndArray();
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            requireArray(in);
            List<Component> all = components.get();
            @Nullable Object[] values = new Object[all.size()];
            int next = 0;
            for (; in.nextToken() != END_ARRAY; next++) {
                if (next < values.length) {
                    values[next] = all.get(next).type().read(in, context);
                } else {
                    in.skipChildren();
                }
            }
            for (; next < values.length; next++) {
                values[next] = all.get(next).type().absent();
            }
            try {
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException e) {
                Throwables.throwIfUnchecked(Throwables.getRootCause(e));
                throw new IllegalStateException(e);
            }
        }
    }

    /** An interface, whose value is sent as the id of its class and then as that class. */
    record Union(Class<?> base, ImmutableBiMap<Integer, Class<?>> subtypes, Schema schema) implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            out.writeStartArray(value, 2);
            out.writeNumber(declared(subtypes.inverse(), value.getClass(), base));
            schema.typeOf(value.getClass()).writeValue(value, out, context);
            out.writeEndArray();
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            requireArray(in);
            WireType subtype = schema.typeOf(declared(subtypes, in.nextIntValue(-1), base));
            in.nextToken();
            Object value = subtype.readValue(in, context);
            in.nextToken();
            return value;
        }
    }

    /** An enum, whose constants are sent as their ids. */
    record Enumeration(Class<?> base, ImmutableBiMap<Integer, Object> constants) implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            out.writeNumber(declared(constants.inverse(), value, base));
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            return declared(constants, in.getIntValue(), base);
        }
    }

    /** A type that is not plain data, and is converted to one that is. */
    record Converted<T, W>(
            Class<T> type,
            Class<W> sentAs,
            BiFunction<T, CodecContext, W> pack,
            BiFunction<W, CodecContext, T> unpack,
            Schema schema)
            implements WireType {
        @Override
        public void writeValue(Object value, JsonGenerator out, CodecContext context) throws IOException {
            schema.typeOf(sentAs).write(pack.apply(type.cast(value), context), out, context);
        }

        @Override
        public Object readValue(JsonParser in, CodecContext context) throws IOException {
            return requireNonNull(unpack.apply(sentAs.cast(schema.typeOf(sentAs).readValue(in, context)), context));
        }
    }

    private static void requireArray(JsonParser in) throws IOException {
        if (!in.hasToken(START_ARRAY)) {
            throw new IOException("expected an array, but found " + in.currentToken());
        }
    }

    private static <K, V> V declared(Map<K, V> table, K key, Class<?> base) throws IOException {
        V found = table.get(key);
        if (found == null) {
            throw new IOException("this build's protocol has no [" + key + "] for " + base.getSimpleName());
        }
        return found;
    }
}
