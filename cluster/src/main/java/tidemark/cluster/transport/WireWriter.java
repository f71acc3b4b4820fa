package tidemark.cluster.transport;

import com.google.common.base.CharMatcher;
import java.lang.reflect.Array;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Encoder;

/**
 * Encodes a message between nodes. It takes primitives, strings, arrays, collections, our own records and enums, and
 * types that have a {@link WireAdapter}.
 */
final class WireWriter {
    private static final CharMatcher SURROGATES = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_SURROGATE);

    private final Encoder out = Encoder.value(512);
    private final Map<Class<?>, Integer> classes = new HashMap<>();

    private WireWriter() {}

    static byte[] encode(@Nullable Object value) {
        WireWriter writer = new WireWriter();
        try {
            writer.write(value);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
        return writer.out.toBytes();
    }

    private void write(@Nullable Object value) throws ReflectiveOperationException {
        switch (value) {
            case null -> start(WireTag.NULL);
            case Boolean flag -> start(flag ? WireTag.TRUE : WireTag.FALSE);
            case Integer number -> start(WireTag.INT).int32(number);
            case Long number -> start(WireTag.LONG).int64(number);
            case Float number -> start(WireTag.FLOAT).int32(Float.floatToRawIntBits(number));
            case Double number -> start(WireTag.DOUBLE).int64(Double.doubleToRawLongBits(number));
            case String text
            when SURROGATES.matchesAnyOf(text) -> start(WireTag.CHARS).bytes(PackedArrays.pack(text.toCharArray()));
            case String text -> start(WireTag.STRING).string(text);
            case byte[] bytes -> start(WireTag.BYTES).bytes(bytes);
            case List<?> list -> writeAll(WireTag.LIST, list);
            case Set<?> set -> writeAll(WireTag.SET, set);
            case Optional<?> optional ->
                writeAll(WireTag.OPTIONAL, optional.stream().toList());
            case Map<?, ?> map -> {
                start(WireTag.MAP).int32(map.size());
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    write(entry.getKey());
                    write(entry.getValue());
                }
            }
            case Enum<?> constant ->
                start(WireTag.ENUM, constant.getDeclaringClass()).string(constant.name());
            default -> writeStructure(value);
        }
    }

    private void writeStructure(Object value) throws ReflectiveOperationException {
        for (int row = 0; row < WireAdapter.ALL.size(); row++) {
            if (WireAdapter.ALL.get(row).type().isInstance(value)) {
                start(WireTag.ADAPTED).tag(row);
                write(WireAdapter.ALL.get(row).packed(value));
                return;
            }
        }
        Class<?> type = value.getClass();
        if (type.isArray()) {
            start(WireTag.ARRAY, type.componentType()).int32(Array.getLength(value));
            for (int i = 0; i < Array.getLength(value); i++) {
                write(Array.get(value, i));
            }
        } else if (type.isRecord()) {
            RecordAccessor record = RecordAccessor.of(type);
            start(WireTag.RECORD, type).int32(record.size());
            for (int i = 0; i < record.size(); i++) {
                write(record.component(value, i));
            }
        } else {
            throw new IllegalArgumentException(type + " is not plain data, and cannot be sent to another node");
        }
    }

    private void writeAll(WireTag tag, Collection<?> elements) throws ReflectiveOperationException {
        start(tag).int32(elements.size());
        for (Object element : elements) {
            write(element);
        }
    }

    // Writes a tag. Its ordinal is safe to use because messages are never stored.
    @SuppressWarnings("EnumOrdinal")
    private Encoder start(WireTag tag) {
        return out.tag(tag.ordinal());
    }

    /**
     * Writes a tag and a class. The class's name is written only the first time in a message, and its number after
     * that.
     */
    private Encoder start(WireTag tag, Class<?> type) {
        Integer known = classes.putIfAbsent(type, classes.size());
        return known == null
                ? start(tag).int32(classes.size() - 1).string(type.getName())
                : start(tag).int32(known);
    }
}
