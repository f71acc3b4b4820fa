package tidemark.script.library;

import com.google.common.collect.ImmutableList;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tidemark.script.value.Containers;
import tidemark.script.value.Conversions;
import tidemark.script.value.Type;

/** The methods of maps and of their entries. */
final class MapMethods {
    static final ImmutableList<Method> ROWS = ImmutableList.<Method>builder()
            .addAll(new Table<>(Type.MAP, Conversions::map)
                    .add("size", 0, (map, call) -> map.size())
                    .add("isEmpty", 0, (map, call) -> map.isEmpty())
                    .add("containsKey", 1, MapMethods::hasKey)
                    .add(
                            "containsValue",
                            1,
                            (map, call) -> Containers.contains(map.values(), call.value(0), call.budget()))
                    .add("get", 1, MapMethods::get)
                    .add("getOrDefault", 2, (map, call) -> hasKey(map, call) ? get(map, call) : call.value(1))
                    .add("put", 2, (map, call) -> put(map, call, call.value(1)))
                    .add(
                            "putIfAbsent",
                            2,
                            (map, call) -> get(map, call) == null ? put(map, call, call.value(1)) : get(map, call))
                    .addVoid("putAll", 1, 0, (map, call) -> putAll(map, call))
                    .add("replace", 2, (map, call) -> hasKey(map, call) ? put(map, call, call.value(1)) : null)
                    .add("remove", 1, MapMethods::remove)
                    .addVoid("clear", 0, 0, MapMethods::clear)
                    .add("keySet", 0, (map, call) -> map.keySet())
                    .add("values", 0, (map, call) -> map.values())
                    .add("entrySet", 0, (map, call) -> map.entrySet())
                    .addVoid("forEach", 1, 2, MapMethods::forEach)
                    .addWithLambda("compute", 2, 2, MapMethods::compute)
                    .addWithLambda(
                            "computeIfPresent", 2, 2, (map, call) -> get(map, call) == null ? null : compute(map, call))
                    .addWithLambda("computeIfAbsent", 2, 1, MapMethods::computeIfAbsent)
                    .addWithLambda("merge", 3, 2, MapMethods::merge)
                    .rows())
            .addAll(new Table<>(Type.ENTRY, Conversions::entry)
                    .add("getKey", 0, (entry, call) -> entry.getKey())
                    .add("getValue", 0, (entry, call) -> call.read(entry.getValue()))
                    .add("setValue", 1, (entry, call) -> call.read(entry.setValue(call.value(0))))
                    .rows())
            .build();

    private MapMethods() {}

    static Map<?, ?> putAll(Map<?, ?> map, Call call) {
        Map<?, ?> entries = Conversions.map(call.value(0));
        call.budget().steps(entries.size());
        for (Map.Entry<?, ?> entry : entries.entrySet()) {
            Containers.put(map, entry.getKey(), entry.getValue(), call.budget());
        }
        return map;
    }

    private static boolean hasKey(Map<?, ?> map, Call call) {
        return Containers.canHold(map.size(), call.value(0), call.budget()) && map.containsKey(call.value(0));
    }

    private static @Nullable Object get(Map<?, ?> map, Call call) {
        return Containers.get(map, call.value(0), call.budget());
    }

    private static @Nullable Object put(Map<?, ?> map, Call call, @Nullable Object value) {
        return call.read(Containers.put(map, call.value(0), value, call.budget()));
    }

    private static @Nullable Object remove(Map<?, ?> map, Call call) {
        return hasKey(map, call) ? call.read(map.remove(call.value(0))) : null;
    }

    /**
     * Removes the entries one by one. {@code Map.clear} takes time in proportion to the map's capacity, which is not
     * charged.
     */
    private static void clear(Map<?, ?> map, Call call) {
        call.budget().steps(map.size());
        map.keySet().removeIf(key -> true);
    }

    private static void forEach(Map<?, ?> map, Call call) {
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            call.apply(entry.getKey(), entry.getValue());
        }
    }

    private static @Nullable Object compute(Map<?, ?> map, Call call) {
        return store(map, call, call.apply(call.value(0), get(map, call)));
    }

    private static @Nullable Object computeIfAbsent(Map<?, ?> map, Call call) {
        Object value = get(map, call);
        if (value == null) {
            value = call.apply(call.value(0));
            if (value != null) {
                put(map, call, value);
            }
        }
        return value;
    }

    private static @Nullable Object merge(Map<?, ?> map, Call call) {
        Object old = get(map, call);
        return store(map, call, old == null ? call.value(1) : call.apply(old, call.value(1)));
    }

    /** Stores a computed value, where null means removal. */
    private static @Nullable Object store(Map<?, ?> map, Call call, @Nullable Object value) {
        if (value == null) {
            remove(map, call);
        } else {
            put(map, call, value);
        }
        return value;
    }
}
