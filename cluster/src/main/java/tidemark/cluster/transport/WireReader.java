package tidemark.cluster.transport;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tidemark.core.log.Decoder;

/** Reads what a {@link WireWriter} wrote. The only classes that a message can name are our own records and enums. */
final class WireReader {
    private static final List<WireTag> TAGS = List.of(WireTag.values());
    private static final List<Class<?>> ELEMENT_TYPES =
            List.of(long[].class, float.class, boolean.class, String.class, Object.class, byte[].class);

    private final Decoder in;
    private final List<Class<?>> classes = new ArrayList<>();

    private WireReader(byte[] message) {
        in = Decoder.value(message);
    }

    static @Nullable Object decode(byte[] message) {
        try {
            return new WireReader(message).read();
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("a message from another node does not fit this build", e);
        }
    }

    private @Nullable Object read() throws ReflectiveOperationException {
        return switch (TAGS.get(in.tag())) {
            case NULL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case INT -> in.int32();
            case LONG -> in.int64();
            case FLOAT -> Float.intBitsToFloat(in.int32());
            case DOUBLE -> Double.longBitsToDouble(in.int64());
            case STRING -> in.string();
            case CHARS -> new String(PackedArrays.chars(in.bytes()));
            case BYTES -> in.bytes();
            case ARRAY -> array(readClass(), readAll());
            case LIST -> readAll();
            case SET -> new LinkedHashSet<>(readAll());
            case MAP -> readMap();
            case OPTIONAL -> in.int32() == 0 ? Optional.empty() : Optional.ofNullable(read());
            case ENUM -> constant(readClass(), in.string());
            case RECORD -> RecordAccessor.of(readClass()).create(readAll());
            case ADAPTED -> WireAdapter.ALL.get(in.tag()).unpacked(requireNonNull(read()));
        };
    }

    private List<@Nullable Object> readAll() throws ReflectiveOperationException {
        List<@Nullable Object> elements = new ArrayList<>();
        for (int left = in.int32(); left > 0; left--) {
            elements.add(read());
        }
        return elements;
    }

    private Map<@Nullable Object, @Nullable Object> readMap() throws ReflectiveOperationException {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.int32(); left > 0; left--) {
            map.put(read(), read());
        }
        return map;
    }

    private Class<?> readClass() throws ClassNotFoundException {
        int number = in.int32();
        if (number == classes.size()) {
            String name = in.string();
            classes.add(
                    name.startsWith("tidemark.")
                            ? Class.forName(name, false, WireReader.class.getClassLoader())
                            : ELEMENT_TYPES.stream()
                                    .filter(type -> type.getName().equals(name))
                                    .findFirst()
                                    .orElseThrow(() -> new ClassNotFoundException(name)));
        }
        return classes.get(number);
    }

    private static Object array(Class<?> elementType, List<@Nullable Object> elements) {
        Object array = Array.newInstance(elementType, elements.size());
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
        }
        return array;
    }

    private static Object constant(Class<?> type, String name) throws NoSuchFieldException {
        return Arrays.stream(requireNonNull(type.getEnumConstants()))
                .filter(constant -> ((Enum<?>) constant).name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchFieldException(name));
    }
}
